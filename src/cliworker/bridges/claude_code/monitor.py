"""The plugin's monitor. Each line that it prints starts a turn in an idle Claude Code."""

import os
import signal
import sys
import threading
from contextlib import suppress
from typing import Any

import psutil

from cliworker.bridges.claude_code.doorbell import Doorbell
from cliworker.bridges.standing import watch_inbox
from cliworker.home import Home


def main(home: Home) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    bell = Doorbell(home)
    threading.Thread(target=_follow_conversations, args=(home, bell), daemon=True).start()
    try:
        # A Claude Code that is killed cannot end its monitors.
        with suppress(psutil.NoSuchProcess):
            psutil.Process(int(os.environ.get("CLAUDE_PID") or os.getppid())).wait()
    finally:
        bell.remove()


def _follow_conversations(home: Home, bell: Doorbell) -> None:
    chat = os.environ.get("CLAUDE_CODE_SESSION_ID") or bell.wait()
    while True:
        caller = {"directory": os.getcwd(), "harness": "claude", "chat": chat}
        watch = watch_inbox(home.client(), caller, _announce)
        while (chat := bell.wait()) == caller["chat"]:
            watch.renew()
        watch.close()


def _announce(notice: dict[str, Any]) -> bool:
    try:
        os.write(sys.stdout.fileno(), notice["text"].encode() + b"\n")
    except OSError:
        return False
    return True
