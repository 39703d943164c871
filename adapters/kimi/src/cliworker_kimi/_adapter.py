"""What Kimi Code can do."""

from cliworker.adapter import Capabilities, Program
from cliworker.adapter.acp import AcpAdapter
from cliworker_kimi._session import KimiSession


class Kimi(AcpAdapter):
    api_version = 1
    name = "kimi"
    title = "Kimi Code"
    session_type = KimiSession
    program = Program(
        names=("kimi",),
        folders=("~/.kimi-code/bin",),
        install="npm install -g @moonshot-ai/kimi-code",
        tested=("2.11.1",),
        login=("login",),
        open=("--session", "{session}"),
    )
    capabilities = Capabilities(
        access=("read", "edit", "full"),
        approvals=True,
        steering=True,
        images=True,
        efforts=True,
        context=True,
        adopt=True,
        fork=True,
    )
    variables = ("KIMI_*",)
    project_files = (".kimi-code", ".mcp.json")
