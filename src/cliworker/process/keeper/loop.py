"""The keeper's life, from starting the CLI to the end of its last descendant."""

import marshal
import select
import sys
import time

from . import CLI_GRACE, STRAY_GRACE

if sys.platform == "win32":
    raise ImportError(f"{__name__} is for another platform")

TYPE_CHECKING = False
if TYPE_CHECKING:
    import os
    import signal
    from collections.abc import Callable
    from typing import NoReturn
else:
    import _signal as signal
    import posix as os


class Keeper:
    """Keeps one CLI. A subclass knows how its platform finds the CLI's descendants."""

    def __init__(self, control: int) -> None:
        # The copy is closed on exec, and its number is low enough for select().
        self.control = os.dup(control)
        os.close(control)
        self.signals = _signal_pipe()
        self.argv, self.env, self.cwd, self.brand = _read_request(self.control)
        self.cli = 0
        self.cli_exited = False
        self.childless = False
        self.dismissed = False

    def members(self) -> list[int]:
        """The processes of the tree."""
        raise NotImplementedError

    def is_clear(self) -> bool:
        """Whether every process of the tree is gone."""
        raise NotImplementedError

    def prepare_child(self) -> None:
        """Runs in the CLI's process, before exec."""

    def wait_readable(self, descriptors: list[int], timeout: float | None) -> list[int]:
        return select.select(descriptors, [], [], timeout)[0]

    def run(self) -> "NoReturn":
        self._start_cli()
        while not (self.cli_exited or self.dismissed):
            self._wait(None)
        self._end_tree()
        self._report(b"clear 0\n")
        os._exit(0)

    def _start_cli(self) -> None:
        failures, child_end = os.pipe()
        self.cli = os.fork()
        if not self.cli:
            self._become_cli(child_end)
        os.close(child_end)
        _release_streams()
        if failure := os.read(failures, 64):
            os.waitpid(self.cli, 0)
            self._report(failure)
            os._exit(1)
        self._report(b"started %d\n" % self.cli)

    def _become_cli(self, failures: int) -> "NoReturn":
        stage = b"no-cwd"
        try:
            os.chdir(self.cwd)
            stage = b"no-program"
            os.setsid()
            self.prepare_child()
            _restore_signals()
            os.execve(self.argv[0], self.argv, self.env)
        except OSError as error:
            os.write(failures, b"%s %d\n" % (stage, error.errno or 0))
        finally:
            os._exit(127)

    def _end_tree(self) -> None:
        if not self.cli_exited:
            terminate(self.cli)
            self._wait_until(lambda: self.cli_exited, CLI_GRACE)
        if not self.is_clear():
            for pid in self.members():
                terminate(pid)
            self._wait_until(self.is_clear, STRAY_GRACE)
        # What cannot be killed (another user's, or stuck in the kernel) is kept until it ends.
        pause = 0.002
        while not self.is_clear():
            for pid in self.members():
                kill(pid)
            self._wait(pause)
            pause = min(pause * 1.2, 5)

    def _wait_until(self, done: "Callable[[], bool]", seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while not done() and (left := deadline - time.monotonic()) > 0:
            self._wait(left)

    def _wait(self, timeout: float | None) -> None:
        watched = [self.signals] if self.dismissed else [self.signals, self.control]
        ready = self.wait_readable(watched, timeout)
        caught = set(os.read(self.signals, 4096)) if self.signals in ready else set()
        if self.control in ready or caught - {signal.SIGCHLD}:
            self.dismissed = True
        self._reap()

    def _reap(self) -> None:
        # Bounded, so that a tree which forks as fast as we reap cannot hold up its own end.
        for _ in range(1024):
            try:
                pid, status = os.waitpid(-1, os.WNOHANG)
            except ChildProcessError:
                self.childless = True
                return
            if not pid:
                return
            if pid == self.cli and not self.cli_exited:
                self.cli_exited = True
                self._report(b"exited %d\n" % os.waitstatus_to_exitcode(status))

    def _report(self, line: bytes) -> None:
        try:
            os.write(self.control, line)
        except OSError:
            self.dismissed = True


def terminate(pid: int) -> None:
    """Ask a process to end. A suspended one only hears that once it is continued."""
    try:
        os.kill(pid, signal.SIGTERM)
        os.kill(pid, signal.SIGCONT)
    except OSError:
        return


def kill(pid: int) -> None:
    """Kill a process with its group, which no fork can outrun. Our own group is spared."""
    try:
        group = os.getpgid(pid)
        os.kill(-group if group > 1 and group != os.getpgrp() else pid, signal.SIGKILL)
    except OSError:
        return


def _read_request(
    control: int,
) -> tuple[list[bytes], dict[bytes, bytes], bytes, tuple[int, int] | None]:
    with open(control, "rb", closefd=False) as stream:
        argv, env, cwd, brand = marshal.load(stream)
    return argv, env, cwd, brand


def _signal_pipe() -> int:
    """A descriptor that yields the number of each signal that the keeper acts on."""
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    signal.set_wakeup_fd(writer, warn_on_full_buffer=False)
    for number in (signal.SIGCHLD, signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda *_: None)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    return reader


def _restore_signals() -> None:
    """Ignored signals outlive exec: Python's SIGPIPE, and any that the service inherited."""
    for number in signal.valid_signals():
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, signal.SIG_DFL)


def _release_streams() -> None:
    """Leave the three pipes to the CLI, so that they close when it closes them."""
    nowhere = os.open("/dev/null", os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
