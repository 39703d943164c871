import json
import os
import signal
import sys

import anyio
import psutil
import pytest

from cliworker.process.tree import MARKER

pytestmark = pytest.mark.anyio
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX processes")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


async def read_all(stream):
    return b"".join([chunk async for chunk in stream])


async def test_streams_arguments_directory_and_exit_code_are_the_clis_own(start, tmp_path):
    code = (
        "import json, os, sys; sys.stderr.write(input());"
        "print(json.dumps([os.getcwd(), *sys.argv[1:]])); sys.exit(3)"
    )
    tree = await start(sys.executable, "-c", code, "a b", "", "修复")
    assert tree.returncode is None
    await tree.stdin.send(b"hello\n")
    assert await tree.wait() == tree.returncode == 3
    assert json.loads(await read_all(tree.stdout)) == [str(tmp_path), "a b", "", "修复"]
    assert await read_all(tree.stderr) == b"hello"


@linux_only
async def test_the_environment_is_exactly_the_given_one(start, marker):
    large = {f"LARGE{number}": "x" * 100_000 for number in range(4)}
    env = {"LANG": "C", "ODD": "a=\n\udcff", "PYTHONHOME": "/none", **large}
    tree = await start("/usr/bin/env", "-0", env=env)
    entries = os.fsdecode(await read_all(tree.stdout)).split("\0")[:-1]
    assert dict(entry.split("=", 1) for entry in entries) == {**env, MARKER: marker}


@linux_only
async def test_the_cli_inherits_no_signal_setting_descriptor_or_session(start):
    previous = signal.signal(signal.SIGUSR1, signal.SIG_IGN)
    tree = await start("cat", "/proc/self/status", "-", env={**os.environ, "KEY": "secret"})
    signal.signal(signal.SIGUSR1, previous)
    status = dict(line.split(b":", 1) for line in (await tree.stdout.receive()).splitlines())
    ignored = int(status[b"SigIgn"], 16)
    assert not any(ignored >> (number - 1) & 1 for number in signal.valid_signals())
    assert int(status[b"SigBlk"], 16) == 0
    pipes = [fd for fd in os.scandir(f"/proc/{tree.cli_pid}/fd") if not fd.is_file()]
    assert sorted(fd.name for fd in pipes) == ["0", "1", "2"]
    assert os.getsid(tree.cli_pid) == tree.cli_pid
    assert "secret" not in str(psutil.Process(tree.keeper_pid).cmdline())


@posix_only
async def test_death_by_signal_is_a_negative_code(start):
    assert await (await start("sh", "-c", "kill -9 $$")).wait() == -9


@posix_only
async def test_what_cannot_start_raises_and_leaves_nothing(start, tmp_path):
    before = psutil.Process().children()
    (tmp_path / "plain").touch()
    with pytest.raises(FileNotFoundError, match="absent"):
        await start(str(tmp_path / "absent"))
    with pytest.raises(PermissionError, match="plain"):
        await start(str(tmp_path / "plain"))
    with pytest.raises(FileNotFoundError, match="gone"):
        await start("true", cwd=tmp_path / "gone")
    with pytest.raises(OSError, match="NUL"):
        await start("true", "a\0")
    assert psutil.Process().children() == before


async def test_a_bare_name_is_never_taken_from_the_project(start, tmp_path):
    (tmp_path / "tool").touch(0o755)
    with pytest.raises(FileNotFoundError):
        await start("tool", env={"PATH": os.pathsep + "."})


@posix_only
async def test_a_cancelled_start_leaves_nothing(start):
    before = psutil.Process().children()
    with anyio.CancelScope() as scope:
        scope.cancel()
        await start("sleep", "300")
    assert scope.cancelled_caught
    assert psutil.Process().children() == before


@posix_only
async def test_output_ends_with_the_cli_even_if_a_grandchild_holds_it(start):
    tree = await start("sh", "-c", "sleep 300 & echo done")
    with anyio.fail_after(30):
        assert await read_all(tree.stdout) == b"done\n"
