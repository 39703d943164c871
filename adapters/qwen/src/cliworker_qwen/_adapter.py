"""What Qwen Code can do."""

from cliworker.adapter import Capabilities, Program
from cliworker.adapter.acp import AcpAdapter
from cliworker_qwen._session import QwenSession


class Qwen(AcpAdapter):
    api_version = 1
    name = "qwen"
    title = "Qwen Code"
    session_type = QwenSession
    program = Program(
        names=("qwen",),
        install="npm install -g @qwen-code/qwen-code",
        tested=("0.24.4",),
        login=(),  # Its own interface asks at the start.
        open=("--resume", "{session}"),
    )
    capabilities = Capabilities(
        access=("read", "edit", "full"),
        skips_project_config=True,
        approvals=True,
        steering=True,
        images=True,
        efforts=True,
        usage=True,
        context=True,
        adopt=True,
    )
    variables = ("QWEN_*", "OPENAI_*", "*_API_KEY")
    project_files = (".qwen", ".mcp.json", ".lsp.json")
