"""Files that run where cliworker cannot be imported hold copies, which must not drift."""

import re
from pathlib import Path

import pytest

from cliworker import bridges
from cliworker.model.errors import WORKERS_DO_NOT_DELEGATE
from cliworker.process.keeper import MARKER


@pytest.mark.parametrize("file", ["plugin/launcher.py", "dsh/plugin/index.js"])
def test_a_copied_file_looks_for_the_marker_that_workers_get(file):
    source = (Path(bridges.__file__).parent / file).read_text("utf-8")
    assert re.findall(r"CLIWORKER_\w+", source) == [MARKER]


def test_the_client_refuses_a_worker_in_the_services_words(box):
    assert box.json("status", env={MARKER: "1"})["error"] == WORKERS_DO_NOT_DELEGATE
