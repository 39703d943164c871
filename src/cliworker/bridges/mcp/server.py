"""The MCP server, on standard input and output."""

import gc
from itertools import count

import anyio
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.exceptions import MCPError

from cliworker import __version__
from cliworker.bridges.claude_code.parent import ClaudeCode
from cliworker.bridges.codex.parent import Codex
from cliworker.bridges.mcp.calls import Calls, Context, Result
from cliworker.bridges.mcp.output import Output
from cliworker.bridges.mcp.parent import Parent
from cliworker.bridges.standing import StandingCall
from cliworker.extension import ToolInfo
from cliworker.home import Home
from cliworker.model.caller import Caller
from cliworker.model.errors import Refused
from cliworker.service.client import Receipts
from cliworker.service.remote import RemoteHost

_PARENTS: dict[str, type[Parent]] = {"claude-code": ClaudeCode, "codex-mcp-client": Codex}
"""By the name that the client gives itself."""
# Codex's default model sees only this until it looks the tools up.
_INSTRUCTIONS = "Runs a coding CLI as a background worker, when the person asks for that CLI."
_HEARTBEAT_SECONDS = 15


class Bridge:
    def __init__(self, home: Home, base: Caller, hold: StandingCall) -> None:
        self._home = home
        self._base = base
        self._hold = hold
        self._host = RemoteHost(home.client())
        self._calls = Calls(self._host)
        self._output = Output()
        self._parent: Parent | None = None

    async def serve(self) -> None:
        server = Server(
            "cliworker",
            version=__version__,
            instructions=_INSTRUCTIONS,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
        )
        gc.freeze()  # What was imported lasts as long as we do, and need never be scanned.
        async with stdio_server(stdout=anyio.wrap_file(self._output)) as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    async def _list_tools(
        self, context: Context, params: types.PaginatedRequestParams | None
    ) -> types.ListToolsResult:
        try:
            tools = await self._host.tools(self._meet(context).base)
        except Refused as refusal:
            raise MCPError(types.INTERNAL_ERROR, str(refusal)) from None
        return types.ListToolsResult(tools=[_describe(tool) for tool in tools])

    async def _call_tool(self, context: Context, params: types.CallToolRequestParams) -> Result:
        receipts = Receipts()
        try:
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(_beat, context)
                with self._host.owing(receipts):
                    result = await self._calls.handle(self._meet(context), context, params)
                tasks.cancel_scope.cancel()
        except BaseException:
            receipts.withhold()
            raise
        self._output.owe(context.request_id, receipts)
        return result

    def _meet(self, context: Context) -> Parent:
        self._hold.renew()
        if self._parent is None:
            hello = context.session.client_params
            kind = _PARENTS.get(hello.client_info.name if hello else "", Parent)
            self._parent = kind(self._home, self._base)
        return self._parent


def _describe(tool: ToolInfo) -> types.Tool:
    return types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema=tool.parameters,
        annotations=types.ToolAnnotations(read_only_hint=True) if tool.read_only else None,
    )


async def _beat(context: Context) -> None:
    """Clients end a call that stays silent, and a wait may last for hours."""
    for beats in count(1):
        await anyio.sleep(_HEARTBEAT_SECONDS)
        await context.session.report_progress(beats)
