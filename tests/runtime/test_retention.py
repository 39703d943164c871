import time

import pytest

from cliworker import Refused
from cliworker.runtime.retention import tidy
from cliworker.testing.agent import say, script, write

pytestmark = pytest.mark.anyio

DAY = 24 * 60 * 60
WORK = script(write("a.txt", "work"), say("Done."))


async def test_only_old_trash_without_unapplied_work_is_deleted(desk):
    await desk.run("hello", name="kept")
    await desk.run("hello", name="trashed")
    await desk.run(WORK, name="isolated", isolate=True)
    for name in ("trashed", "isolated"):
        await desk.call("workers.remove", worker=name)
    await tidy(desk.host.parts, time.time() + 29 * DAY)
    assert await desk.events("trashed")
    await tidy(desk.host.parts, time.time() + 31 * DAY)
    with pytest.raises(Refused, match="no worker named"):
        await desk.status("trashed")
    assert await desk.events("kept")
    await desk.call("workers.restore", worker="isolated")
    await desk.call("changes.apply", worker="isolated")
    assert (desk.box.project / "a.txt").read_text() == "work"


async def test_old_snapshots_go_and_recent_ones_stay(desk, mocker):
    workspaces = desk.host.parts.workspaces
    prune = workspaces.prune
    mocker.patch.object(workspaces, "prune", lambda keep: prune(keep, grace=0))
    await desk.run(WORK)
    await desk.followup("fake-1", script(write("a.txt", "more"), say("Done.")))
    await tidy(desk.host.parts, time.time())
    assert "+work" in (await desk.call("changes.diff", worker="fake-1", run=1))["files"][0]["text"]
    await tidy(desk.host.parts, time.time() + 31 * DAY)
    with pytest.raises(Refused, match="no longer kept"):
        await desk.call("changes.diff", worker="fake-1", run=1)
    assert (await desk.status("fake-1", run=1))["changes"]
