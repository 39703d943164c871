"""Running a hook. The person waits on it, so it imports little, and never fails or hangs."""

from __future__ import annotations

import _thread
import json
import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any

    from cliworker.home import Home

    Event = dict[str, Any]
    Handler = Callable[[Home, Event], str | None]
    """Returns text to add to the model's next request."""

PATIENCE_SECONDS = 5
_NOTICE_OPENINGS = ("[cliworker]", "<task-notification>", "<subagent_notification>")


def run_hook(home: Home, handlers: Mapping[str, Handler]) -> None:
    _thread.start_new_thread(_give_up, ())
    try:
        event = json.load(sys.stdin.buffer)
        name = event["hook_event_name"]
        if text := handlers[name](home, event):
            output = {"hookEventName": name, "additionalContext": text}
            print(json.dumps({"hookSpecificOutput": output}), flush=True)
    except Exception as error:
        print(f"cliworker: the hook added nothing: {error!r}", file=sys.stderr)


def instructions(home: Home, harness: str, event: Event) -> str | None:
    """What `pre_step` adds, if the prompt is a person's."""
    if event.get("agent_id") or event["prompt"].lstrip().startswith(_NOTICE_OPENINGS):
        return None
    caller = {
        "directory": event["cwd"],
        "harness": harness,
        "chat": event["session_id"],
        "environment": dict(os.environ),
        "read_only": event.get("permission_mode") == "plan",
        "actor": "model",
    }
    added = home.client().request("pre_step", {"caller": caller, "message": event["prompt"]})
    return "\n".join(added)


def _give_up() -> None:
    time.sleep(PATIENCE_SECONDS)
    os._exit(0)
