"""`mcp`."""

import os
from argparse import ArgumentParser, Namespace

from cliworker.home import Home
from cliworker.model.errors import Refused
from cliworker.service.client import WORKER_MARKER


def mcp(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--directory", metavar="DIR", help="the project, if the client starts its servers elsewhere"
    )
    parser.add_argument("--read-only", action="store_true", help="cap workers at read access")
    parser.add_argument(
        "--unattended", action="store_true", help="ask nothing: nobody is at this client"
    )
    parser.set_defaults(handler=_mcp)


def _mcp(arguments: Namespace) -> None:
    if os.environ.get(WORKER_MARKER):
        from cliworker.bridges.mcp.inert import serve_nothing

        serve_nothing()
        return
    from cliworker.bridges.mcp.main import serve

    directory = os.path.expanduser(arguments.directory or ".")
    if not os.path.isdir(directory):
        raise Refused(f"{directory} is not a folder. Give --directory the project's folder.")
    serve(
        Home.find(),
        directory=directory,
        read_only=arguments.read_only,
        can_ask=not arguments.unattended,
    )
