"""Pi, with a process for each turn."""

from cliworker.adapter import (
    Adapter,
    Capabilities,
    Launch,
    Message,
    Outcome,
    Program,
    Prompt,
    Session,
    hookimpl,
)
from cliworker.adapter.oneshot import Invocation, OneShot
from cliworker.model.event import StepKind

KINDS: dict[str, StepKind] = {"bash": "command", "edit": "edit", "write": "edit", "read": "read"}


class TinyPi(Adapter):
    api_version = 1
    name = "tinypi"
    title = "Tiny Pi"
    program = Program(names=("pi",), install="npm install -g @earendil-works/pi-coding-agent")
    capabilities = Capabilities(
        access=("read", "full"),
        access_note="it cannot ask before it runs a command",
        skips_project_config=True,
    )
    project_files = (".pi",)

    async def connect(self, launch: Launch) -> Session:
        return Turn(launch)


class Turn(OneShot):
    answer: Message | None = None

    def invocation(self, prompt: Prompt) -> Invocation:
        settings = self.launch.settings
        arguments = ["--print", "--mode", "json"]
        arguments += ["--approve" if settings.trusted else "--no-approve"]
        if settings.access == "read":
            arguments += ["--tools", "read,grep,find,ls", "--no-mcp", "--no-extensions"]
        if settings.model:
            arguments += ["--model", settings.model]
        if self.launch.session:
            arguments += ["--session", self.launch.session]
        return Invocation(arguments, stdin=prompt.literal)

    def receive(self, message: Message) -> None:
        report = self.launch.report
        match message:
            case {"type": "session", "id": id}:
                report.session(id)
            case {"assistantMessageEvent": {"type": "text_delta", "delta": piece}}:
                report.text(piece)
            case {"type": "tool_execution_start", "toolCallId": id, "toolName": name, "args": args}:
                report.step(id, kind=KINDS.get(name, "other"), title=args.get("command", name))
            case {"type": "tool_execution_end", "toolCallId": id, "toolName": name}:
                report.step(id, status="failed" if message["isError"] else "done")
                if self.launch.settings.access == "read" and name in ("bash", "edit", "write"):
                    report.denial(name, id)
            case {"type": "message_end", "message": {"role": "assistant"} as answer}:
                self.answer = answer
            case {"type": "agent_settled"}:
                self.finish(self.outcome(self.answer or {}))

    def outcome(self, answer: Message) -> Outcome:
        """Pi exits with 0 after a 401, so only its last message tells."""
        if answer.get("stopReason") not in ("stop", "length"):
            raise self.failure(answer.get("errorMessage", "Pi gave no answer."))
        return Outcome(truncated=answer["stopReason"] == "length")


@hookimpl
def register_adapters() -> list[type[Adapter]]:
    return [TinyPi]
