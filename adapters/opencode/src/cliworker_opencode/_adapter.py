"""What OpenCode can do."""

from cliworker.adapter import Capabilities, Program
from cliworker.adapter.acp import AcpAdapter
from cliworker_opencode._session import OpenCodeSession


class OpenCode(AcpAdapter):
    api_version = 1
    name = "opencode"
    title = "OpenCode"
    session_type = OpenCodeSession
    program = Program(
        names=("opencode",),
        folders=("~/.opencode/bin",),
        install="npm install -g opencode-ai",
        tested=("1.19.5",),
        login=("auth", "login"),
        logout=("auth", "logout"),
        open=("--session", "{session}"),
    )
    capabilities = Capabilities(
        access=("read", "edit", "full"),
        approvals=True,
        steering=True,
        images=True,
        efforts=True,
        usage=True,
        context=True,
        adopt=True,
        fork=True,
    )
    variables = ("OPENCODE_*", "*_API_KEY")
    # Its plugins run even with OPENCODE_DISABLE_PROJECT_CONFIG and `--pure`, so none is skipped.
    project_files = ("opencode.json", "opencode.jsonc", ".opencode")
