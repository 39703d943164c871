"""What Hermes Agent can do."""

from cliworker.adapter import Capabilities, Program
from cliworker.adapter.acp import AcpAdapter
from cliworker_hermes._session import HermesSession


class Hermes(AcpAdapter):
    api_version = 1
    name = "hermes"
    title = "Hermes Agent"
    session_type = HermesSession
    program = Program(
        names=("hermes",),
        folders=("~/.local/bin",),
        install="https://hermes-agent.nousresearch.com",
        tested=("0.19.0",),
        login=("model",),
        logout=("logout",),
        open=("--resume", "{session}"),
    )
    capabilities = Capabilities(
        access=("read", "edit", "full"),
        skips_project_config=True,
        approvals=True,
        images=True,
        usage=True,
        context=True,
        adopt=True,
        fork=True,
    )
    variables = ("HERMES_HOME", "*_API_KEY")
