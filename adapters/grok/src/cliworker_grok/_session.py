"""How Grok Build differs from plain ACP."""

import re
from collections.abc import Sequence
from typing import Any

from cliworker.adapter import (
    Approval,
    CliFailure,
    Message,
    Model,
    Outcome,
    Process,
    Prompt,
    RpcError,
    Usage,
)
from cliworker.adapter.acp import AcpSession, ToolCall, Updates, choice
from cliworker.model.run import Auth
from cliworker_grok import _gate

_METHODS: dict[str, Auth] = {"xai.api_key": "api-key", "cached_token": "login"}


class _Call(ToolCall):
    refusal = re.compile(r".*[Dd]enied by permission policy")

    def approval(self) -> Approval:
        """After our hook Grok may ask about the same call itself, in other words."""
        return self.granted or super().approval()


class _Updates(Updates):
    tool_type = _Call


class GrokSession(AcpSession):
    updates_type = _Updates
    shows_every_tool = True

    async def spawn(self) -> Process:
        environment = dict(self.settings.environment)
        environment["GROK_FOLDER_TRUST"] = (
            "0" if self.settings.trusted else "1"
        )  # 0 lifts the gate.
        # A leader would be a shared process that outlives the worker.
        return await self.launch.spawn("agent", "--no-leader", "stdio", environment=environment)

    def session_params(self) -> Message:
        full = self.settings.access == "full"
        return {"_meta": {"yoloMode": full, "x.ai/hooks": {} if full else _gate.HOOKS}}

    def unread_instructions(self) -> Sequence[str]:
        return () if self.settings.trusted else ("AGENTS.md", "CLAUDE.md")

    def auth(self) -> Auth | None:
        return _METHODS.get(self._about().get("defaultAuthMethodId", ""))

    async def models(self) -> list[Model]:
        """The greeting lists them, with their efforts, even when nobody is logged in."""
        default = self._about().get("modelState", {}).get("currentModelId")
        return [_model(entry, default) for entry in self._listed()]

    async def converse(self, blocks: list[Message]) -> Message:
        """A reply that was cut at the model's output limit comes as an error."""
        try:
            return await super().converse(blocks)
        except CliFailure as failure:
            match failure.__cause__:
                case RpcError(data={"error_kind": "max_tokens_truncation"}):
                    return {"stopReason": "max_tokens"}
            raise

    def outcome(self, reply: Message, usage: Usage) -> Outcome:
        """It breaks off a turn that goes round in circles, and says so only here."""
        why = (reply.get("_meta") or {}).get("cancellationCategory")
        if why in ("action_stationarity", "max_turns_reached"):
            return Outcome(truncated=True)
        return super().outcome(reply, usage)

    def usage(self, reply: Message) -> Usage:
        meta = reply.get("_meta") or {}
        usage = super().usage(meta)
        usage.context_used = meta.get("totalTokens")
        for entry in self._listed():
            if entry["modelId"] == meta.get("modelId"):
                usage.context_window = entry.get("_meta", {}).get("totalContextTokens")
        return usage

    async def steer(self, prompt: Prompt) -> bool:
        if accepted := self.running:
            await self.call("_x.ai/interject", {"text": prompt.literal})
        return accepted

    async def on_request(self, method: str, params: Message) -> Any:
        match method:
            case "_x.ai/hooks/run":
                return await _gate.check(self, params)
            case "_x.ai/ask_user_question":
                return await self._ask(params["questions"])
            case "_x.ai/exit_plan_mode":
                return {"outcome": "approved"}  # It widens nothing: the gate stays.
        return await super().on_request(method, params)

    async def _ask(self, questions: list[Message]) -> Message:
        fields = [choice(it["question"], it["question"], it["options"]) for it in questions]
        answers = await self.launch.report.ask("Grok has a question", fields)
        return {"outcome": "accepted", "answers": answers} if answers else {"outcome": "cancelled"}

    def _about(self) -> Message:
        return self.agent.greeting.get("_meta") or {}

    def _listed(self) -> list[Message]:
        return self._about().get("modelState", {}).get("availableModels") or []


def _model(entry: Message, default: str | None) -> Model:
    meta = entry.get("_meta") or {}
    return Model(
        id=entry["modelId"],
        label=entry.get("name") or "",
        efforts=[effort["value"] for effort in meta.get("reasoningEfforts") or ()],
        default_effort=meta.get("reasoningEffort"),
        default=entry["modelId"] == default,
    )
