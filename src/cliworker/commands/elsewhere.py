"""`--host`, which any command takes."""

import os
import sys
from argparse import Namespace

from cliworker.commands import gateway
from cliworker.commands.output import say

HELP = "With --host NAME[:DIRECTORY], any command runs on another machine, through ssh."

# These only talk to the service, so they can outlast a dropped link. Any other command looks at
# its own machine, and so runs there as a whole.
_TUNNELLED = (
    *("run", "followup", "compare", "status", "log", "stop", "approve", "deny", "trust"),
    *("diff", "undo", "redo", "apply", "discard", "rename", "remove", "restore"),
    *("adopt", "fork", "lane", "role", "models", "route"),
)


def take_host(arguments: list[str]) -> tuple[str | None, list[str]]:
    """It may stand anywhere before `--`. Returns it, and the other arguments."""
    for index, word in enumerate(arguments):
        if word == "--":
            break
        flag, joined, value = word.partition("=")
        if flag == "--host" and ((after := arguments[index + 1 :]) or joined):
            host = value if joined else after.pop(0)
            return host, [*arguments[:index], *after]
    return None, arguments


def run_on(host: str, words: list[str], arguments: Namespace) -> int | None:
    from cliworker.service.ssh import Tunnel

    if getattr(arguments, "handles_host", False):
        arguments.host = host
    else:
        place = gateway.call("hosts.find", name=host)
        tunnel = Tunnel(place, os.environ, lambda message: say(message, "dim", sys.stderr))
        if words[0] not in _TUNNELLED:
            return tunnel.run_there(words, terminal=gateway.at_terminal() and sys.stdout.isatty())
        gateway.tunnel = tunnel
    code: int | None = arguments.handler(arguments)
    return code
