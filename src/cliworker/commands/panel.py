"""`panel`."""

import signal
import sys
from argparse import ArgumentParser, Namespace
from functools import partial

from cliworker.commands import gateway
from cliworker.commands.output import add_json, print_json, say
from cliworker.home import Home


def panel(parser: ArgumentParser) -> None:
    parser.add_argument("--no-open", action="store_true", help="only print the address")
    parser.add_argument("--port", type=int, default=0, help="by default, any free one")
    add_json(parser)
    parser.set_defaults(handler=_serve)


def _serve(arguments: Namespace) -> None:
    import anyio

    from cliworker.model.caller import Caller
    from cliworker.panel.server import serve

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that it tidies up, as on Ctrl-C.
    caller = Caller(**{**gateway.caller(), "can_ask": True})
    announce = partial(_announce, as_json=arguments.json)
    browse = not arguments.no_open
    anyio.run(partial(serve, Home.find(), caller, arguments.port, announce, browse=browse))


def _announce(url: str, *, as_json: bool) -> None:
    if as_json:
        print_json({"url": url})
        sys.stdout.flush()
    else:
        say(url)
        say(
            "Keep this address to yourself. Ctrl-C closes the panel; workers go on.",
            "dim",
            sys.stderr,
        )
