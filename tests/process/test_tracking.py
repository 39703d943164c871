"""The ways to find a tree other than the one that this machine uses."""

import os
import signal
import sys

import pytest

pytestmark = [pytest.mark.anyio, pytest.mark.skipif(sys.platform != "linux", reason="Linux only")]


async def test_a_family_remembers_an_orphan_and_finds_the_marked(start, read_processes, marker):
    from cliworker.process.keeper.family import Family

    script = (
        "echo $(setsid sh -c 'env -i sleep 300 >/dev/null & echo $$ $!; exec >&-; wait' &) $$; cat"
    )
    tree = await start("sh", "-c", script)
    parent, unmarked, cli = await read_processes(tree.stdout)
    family = Family(marker, cli.pid)
    assert parent.pid not in family.follow()
    assert {parent.pid, unmarked.pid, cli.pid} <= set(family.members())
    os.kill(parent.pid, signal.SIGKILL)
    assert unmarked.pid in family.follow()
    assert not {tree.keeper_pid, os.getpid()} & set(family.members())
    await tree.end()
    assert family.members() == []


async def test_descendants_are_found_on_a_kernel_that_lists_no_children(
    start, unruly, read_processes, monkeypatch
):
    from cliworker.process.keeper import linux

    tree = await start(*unruly)
    processes = await read_processes(tree.stdout)
    monkeypatch.setattr(linux, "KERNEL_LISTS_CHILDREN", False)
    assert sorted(linux.descendants(tree.keeper_pid)) == sorted(p.pid for p in processes)
