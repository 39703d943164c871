"""Queues one notice for a thread, and then acknowledges it.

It is a process of its own because Codex ends its servers when it closes. Ended between the two
steps, a server would leave the next one to queue the notice again.
"""

import json
import subprocess
import sys

from cliworker.bridges.codex import program
from cliworker.bridges.codex.hook import Details
from cliworker.bridges.standing import Notice, Receiver, claim
from cliworker.home import Home


def send(home: Home, codex: str, caller: Receiver, notice: Notice) -> None:
    """Raises `OSError` if the notice is still in the inbox."""
    done = subprocess.run(
        [sys.executable, "-P", "-m", __name__],
        input=json.dumps([home.config, home.state, codex, caller, notice]).encode(),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    if done.returncode:
        raise ChildProcessError(f"The courier exited with {done.returncode}.")


def _deliver(home: Home, codex: str, caller: Receiver, notice: Notice) -> None:
    chat, headline, text = caller["chat"], notice["headline"], notice["text"]
    details = Details(home)
    with claim(home.client(), caller, notice) as is_news:
        if is_news:
            details.keep(chat, headline, text)
            if not _queue(codex, chat, headline):
                details.leave_for_next_prompt(chat, text)


def _queue(codex: str, chat: str, message: str) -> bool:
    try:
        done = subprocess.run(
            [codex, "queue", f"--thread={chat}", f"--message={message}"],
            cwd=program.codex_home(),
            stdin=subprocess.DEVNULL,
            timeout=program.TIMEOUT_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired):
        return False
    return done.returncode == 0


if __name__ == "__main__":
    config, state, *errand = json.load(sys.stdin.buffer)
    _deliver(Home(config, state), *errand)
