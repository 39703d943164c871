from pathlib import Path

import pytest

from cliworker.adapter import Options
from cliworker_pi import Pi


@pytest.mark.parametrize(("package", "accepted"), [("@earendil-works", True), ("@oh-my-pi", False)])
def test_pi_and_omp_are_told_apart(package, accepted):
    program = Path("lib", "node_modules", package, "pi-coding-agent", "dist", "cli.js")
    assert Pi(Options()).accepts(program) == accepted
