"""A CLI's own login or logout, in the panel's terminal. No other program can be run there."""

import secrets
import sys
from base64 import b64encode
from collections.abc import AsyncGenerator
from typing import Annotated, Any, Protocol

from pydantic import Field

from cliworker.core.accounts import Action, account_flow, changing_account
from cliworker.core.reach import require_presence
from cliworker.extension import Method
from cliworker.host import Host
from cliworker.model.caller import Caller
from cliworker.model.errors import Refused

Cells = Annotated[int, Field(ge=1, le=1000)]


class _Keyboard(Protocol):
    async def write(self, data: bytes) -> None: ...

    def resize(self, columns: int, rows: int) -> None: ...


_open_terminals: dict[str, _Keyboard] = {}


async def _open(
    host: Host, caller: Caller, cli: str, action: Action, columns: Cells = 80, rows: Cells = 24
) -> AsyncGenerator[dict[str, Any], None]:
    """Who it `waits_for`, its `id`, its `output` in Base64, then its `exit`. Closing ends it."""
    require_presence(caller, "log in or out")
    if sys.platform == "win32":
        raise Refused(f"On Windows, run `cliworker {action} {cli}` in a terminal.")
    else:
        from cliworker.core.pseudoterminal import open_terminal

        flow = account_flow(host, caller, cli, action)
        if busy := host.runtime.running_on(cli):
            yield {"waits_for": busy}
        async with (
            changing_account(host, cli, action),
            open_terminal(host.parts.trees, flow, columns, rows) as terminal,
        ):
            _open_terminals[id := secrets.token_hex(16)] = terminal
            try:
                yield {"id": id}
                while output := await terminal.read():
                    yield {"output": b64encode(output).decode()}
            finally:
                del _open_terminals[id]
        yield {"exit": terminal.exit_code}


# Keys may still be on their way when the program ends, which is no error.


async def _write(host: Host, caller: Caller, id: str, text: str) -> None:
    if terminal := _open_terminals.get(id):
        await terminal.write(text.encode(errors="replace"))


async def _resize(host: Host, caller: Caller, id: str, columns: Cells, rows: Cells) -> None:
    if terminal := _open_terminals.get(id):
        terminal.resize(columns, rows)


METHODS = [
    Method("terminal.open", _open),
    Method("terminal.write", _write),
    Method("terminal.resize", _resize),
]
