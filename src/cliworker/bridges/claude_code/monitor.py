"""The plugin's monitor. Each line that it prints starts a turn in an idle Claude Code."""

import os
import re
import signal
import sys
import threading
import time
from contextlib import suppress
from functools import partial

import psutil

from cliworker.bridges.claude_code.doorbell import Doorbell
from cliworker.bridges.standing import Notice, Receiver, claim, watch_inbox
from cliworker.home import Home

# Claude Code cuts a line at 500 characters and an event at 3,000. It joins lines that come close
# together into one event, and drops events that keep coming faster than one in two seconds.
_LINE_CHARS = 450
_EVENT_CHARS = 2600
_PAUSE_SECONDS = 2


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
        watch = watch_inbox(home.client(), caller, partial(_announce, home, caller))
        while (chat := bell.wait()) == caller["chat"]:
            watch.renew()
        watch.close()


def _announce(home: Home, caller: Receiver, notice: Notice) -> None:
    with claim(home.client(), caller, notice) as is_news:
        if not is_news:
            return
        sys.stdout.buffer.write(as_event(notice["text"]).encode())
        sys.stdout.flush()
    time.sleep(_PAUSE_SECONDS)


def as_event(text: str) -> str:
    """The last line, which marks the worker's words as data, is never the part that is cut."""
    if len(text) > _EVENT_CHARS:
        body, _, last = text.rpartition("\n")
        text = f"{body[:_EVENT_CHARS]}… cliworker_status has the rest.\n{last}"
    return "".join(f"{line}\n" for line in re.findall(f".{{1,{_LINE_CHARS}}}", text))
