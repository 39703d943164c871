"""Running a hook. The person waits on it, so it imports little, and never fails or hangs."""

from __future__ import annotations

import _thread
import json
import os
import sys
import time
from contextlib import contextmanager
from functools import partial

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Mapping
    from typing import Any

    from cliworker.home import Home

    Event = dict[str, Any]
    Add = Callable[[str], None]
    """Adds text to the model's next request. Call it once at most."""
    Handler = Callable[[Home, Event, Add], None]

PATIENCE_SECONDS = 5
_NOTICE_OPENINGS = ("[cliworker]", "<task-notification>", "<subagent_notification>")


def run_hook(home: Home, handlers: Mapping[str, Handler]) -> None:
    _thread.start_new_thread(_give_up, ())
    try:
        event = json.load(sys.stdin.buffer)
        name = event["hook_event_name"]
        handlers[name](home, event, partial(_add, name))
    except Exception as error:
        print(f"cliworker: the hook added nothing: {error!r}", file=sys.stderr)


@contextmanager
def instructions(home: Home, harness: str, event: Event) -> Iterator[str]:
    """What `pre_step` adds, if the prompt is a person's. The block delivers it."""
    from cliworker.service.client import Receipts

    if event.get("agent_id") or event["prompt"].lstrip().startswith(_NOTICE_OPENINGS):
        yield ""
        return
    caller = {
        "directory": event["cwd"],
        "harness": harness,
        "chat": event["session_id"],
        "environment": dict(os.environ),
        "read_only": event.get("permission_mode") == "plan",
        "actor": "model",
    }
    params = {"caller": caller, "message": event["prompt"]}
    with Receipts() as receipts:
        yield "\n".join(home.client().request("pre_step", params, receipts))


def _add(event_name: str, text: str) -> None:
    if text:
        output = {"hookEventName": event_name, "additionalContext": text}
        print(json.dumps({"hookSpecificOutput": output}), flush=True)


def _give_up() -> None:
    time.sleep(PATIENCE_SECONDS)
    os._exit(0)
