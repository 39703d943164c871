"""What Cursor CLI can do, by its documents and by others' recordings of it."""

import json

from cliworker.adapter import Account, Capabilities, Launch, Program
from cliworker.adapter.acp import AcpAdapter
from cliworker_cursor._session import CursorSession, has_key


class Cursor(AcpAdapter):
    api_version = 1
    name = "cursor"
    title = "Cursor CLI"
    session_type = CursorSession
    program = Program(
        names=("cursor-agent",),  # Its other name, `agent`, is easily another program's.
        folders=("~/.local/bin", "$LOCALAPPDATA/cursor-agent"),
        install="https://cursor.com/cli",
        login=("login",),
        logout=("logout",),
    )
    capabilities = Capabilities(
        access=("read", "edit", "full"), approvals=True, adopt=True, verified=False
    )
    variables = ("CURSOR_API_KEY", "CURSOR_AUTH_TOKEN", "CURSOR_CONFIG_DIR")
    project_files = (
        ".cursor/cli.json",
        ".cursor/hooks.json",
        ".cursor/mcp.json",
        ".cursor/permissions.json",
        ".cursor/sandbox.json",
        ".claude/settings*.json",
    )

    async def account(self, launch: Launch) -> Account:
        """`status` knows only of a login, and cannot tell whether a key works."""
        done = await launch.output("status", "--format", "json")
        try:
            status = json.loads(done.stdout)
            logged_in, user = status["isAuthenticated"], status.get("userInfo") or {}
        except (KeyError, TypeError, ValueError):
            return Account()
        if logged_in:
            return Account(logged_in=True, method="login", label=user.get("email"))
        key = has_key(launch.settings.environment)
        return Account(method="api-key") if key else Account(logged_in=False)
