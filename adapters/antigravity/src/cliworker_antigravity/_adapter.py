"""What Antigravity CLI can do, by its changelog and by others' recordings of it."""

from cliworker.adapter import Capabilities, Program
from cliworker.adapter.acp import AcpAdapter
from cliworker_antigravity._session import AntigravitySession


class Antigravity(AcpAdapter):
    api_version = 1
    name = "antigravity"
    title = "Antigravity CLI"
    session_type = AntigravitySession
    program = Program(
        names=("agy",),
        folders=("~/.local/bin", "$LOCALAPPDATA/agy/bin"),
        install="https://antigravity.google/cli",
        login=("acp", "--login"),
        open=("--conversation", "{session}"),
    )
    capabilities = Capabilities(
        access=("edit", "full"),
        access_note="it has no read-only mode: its plan mode still runs commands",
        approvals=True,
        steering=True,
        efforts=True,
        usage=True,
        context=True,
        adopt=True,
        verified=False,
    )
    variables = ("AGY_*", "GEMINI_API_KEY")
    project_files = (".agents/hooks.json", ".agents/mcp_config.json", ".agents/plugins")
