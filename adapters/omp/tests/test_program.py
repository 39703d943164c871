from pathlib import Path

import pytest

from cliworker.adapter import Options
from cliworker_omp import Omp


@pytest.mark.parametrize(("package", "accepted"), [("@earendil-works", False), ("@oh-my-pi", True)])
def test_pi_and_omp_are_told_apart(package, accepted):
    program = Path("lib", "node_modules", package, "pi-coding-agent", "dist", "cli.js")
    assert Omp(Options()).accepts(program) == accepted
