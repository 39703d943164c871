"""How Qwen Code differs from plain ACP."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from cliworker.adapter import (
    CliFailure,
    Launch,
    Message,
    Outcome,
    Process,
    Prompt,
    Reporter,
    Usage,
    files,
)
from cliworker.adapter.acp import AcpSession, ToolCall, Updates, choice
from cliworker.model.event import StepKind
from cliworker.model.run import Auth
from cliworker_qwen import _config
from cliworker_qwen._calls import CallLog

_KINDS: dict[str, StepKind] = {"write_file": "edit", "edit": "edit", "run_shell_command": "command"}


class _Call(ToolCall):
    refusal = re.compile(r".*(permission was declined|not found in registry)")

    @property
    def kind(self) -> StepKind:
        """A tool that it withheld has no kind."""
        return _KINDS.get(self.name or "") or super().kind


class _Updates(Updates):
    tool_type = _Call
    error_text = re.compile(r"\s*✗ \*\*UserPromptSubmit blocked")

    def __init__(self) -> None:
        super().__init__()
        self.tokens: Counter[str] = Counter()

    def text(self, piece: str, update: Message, report: Reporter) -> None:
        """Each model call's usage rides on an empty chunk. A subagent's words are no answer."""
        meta = update.get("_meta") or {}
        if counts := meta.get("usage"):
            self.tokens.update({key: it for key, it in counts.items() if isinstance(it, int)})
        if "parentToolCallId" not in meta:
            super().text(piece, update, report)


class QwenSession(AcpSession):
    updates_type = _Updates
    updates: _Updates
    _calls: CallLog

    def __init__(self, launch: Launch) -> None:
        super().__init__(launch)
        self._steering: list[Message] = []

    async def spawn(self) -> Process:
        folder = files.temporary_folder(self.launch)
        self._calls = CallLog(folder, _config.own_log_folder(self.settings))
        self.launch.before_close(self._calls.collect)
        environment = _config.environment(self.settings)
        return await self.launch.spawn("--acp", *self._calls.arguments(), environment=environment)

    def unread_instructions(self) -> Sequence[str]:
        return () if self.settings.trusted else ("AGENTS.md", "QWEN.md")

    def mode(self) -> str:
        return "default"  # Sessions open in `auto`, where a model gives the approvals.

    def auth(self) -> Auth | None:
        model = self.choices.current("model") or ""
        return "login" if model.endswith("(qwen-oauth)") else "api-key"

    def tries_models(self) -> bool:
        return True  # Efforts show only once a model that reasons is selected.

    async def finish_reason(self, reply: Message) -> str | None:
        return self._calls.take_finish_reason()

    def outcome(self, reply: Message, usage: Usage) -> Outcome:
        """A prompt that one of the person's hooks blocked ends like an answer."""
        if self.updates.held:
            raise CliFailure("cli-error", self.updates.held)
        return super().outcome(reply, usage)

    def usage(self, reply: Message) -> Usage:
        return super().usage({"usage": self.updates.tokens})

    async def steer(self, prompt: Prompt) -> bool:
        if self.running:
            self._steering += self.blocks(prompt)
        return self.running

    async def converse(self, blocks: list[Message]) -> Message:
        """It collects steering only between tools; what is left becomes a further prompt."""
        reply = await super().converse(blocks)
        while self._steering and reply.get("stopReason") == "end_turn":
            self.launch.report.text("\n\n")
            reply = await super().converse(self._take_steering())
        return reply

    def on_notification(self, method: str, params: Message) -> None:
        super().on_notification(method, params)
        if "usage" in (params.get("update", {}).get("_meta") or {}):  # A model call has ended.
            self._calls.collect()

    async def on_request(self, method: str, params: Message) -> Any:
        if method == "craft/drainMidTurnQueue":
            items = [{"content": self._take_steering()}] if self._steering else []
            return {"items": items, "hasQueuedPrompt": False}
        if questions := params.get("toolCall", {}).get("_meta", {}).get("qwenQuestions"):
            return await self._ask(questions)
        return await super().on_request(method, params)

    def _take_steering(self) -> list[Message]:
        blocks, self._steering = self._steering, []
        return blocks

    async def _ask(self, questions: list[Message]) -> Message:
        fields = [choice(str(at), it["question"], it["options"]) for at, it in enumerate(questions)]
        answers = await self.launch.report.ask("Qwen Code has a question", fields)
        if answers is None:
            return {"outcome": {"outcome": "cancelled"}}
        return {"outcome": {"outcome": "selected", "optionId": "proceed_once"}, "answers": answers}
