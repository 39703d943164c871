import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from cliworker.model.errors import Refused


def size(root):
    return sum(file.stat().st_size for file in root.rglob("*") if file.is_file())


def test_only_the_listed_snapshots_stay(project, workspaces, root):
    dropped = project.turn({"a": os.urandom(200_000)})
    kept = project.write({"a": "1"}).turn({"a": "2"})
    project.at("../other").write({"b": os.urandom(200_000)}).snapshot()
    workspaces.prune({project.path: kept}, grace=0)
    assert size(root) < 50_000
    with pytest.raises(Refused, match="no longer kept"):
        project.changed(*dropped)
    project.transplant(*reversed(kept))
    assert project.read() == {"a": b"1"}


def test_a_pruned_directory_is_measured_afresh(project, workspaces):
    project.write({"a": "1"}).snapshot()
    workspaces.prune({}, grace=0)
    assert project.changed(*project.turn({"a": "2"})) == {"a": "modified"}


def test_snapshots_that_the_caller_could_not_yet_list_stay(project, workspaces, root):
    with ThreadPoolExecutor(1) as pool:
        for number in range(5):
            for record in root.glob("snapshots/*/taken/*"):
                os.utime(record, (0, 0))
            pruning = pool.submit(workspaces.prune, {})
            turn = project.turn({"a": str(number)})
            pruning.result()
            workspaces.prune({})
            assert f"+{number}" in workspaces.diff(project.path, *turn)["a"]
