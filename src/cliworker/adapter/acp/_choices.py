"""A session's model, effort and mode, whichever way the agent offers them."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Literal

from cliworker.adapter.channel import Message
from cliworker.adapter.failure import CliFailure

Setting = Literal["model", "effort", "mode"]
Call = Callable[[str, Message], Awaitable[Message]]

_CATEGORIES: dict[str, Setting] = {"model": "model", "thought_level": "effort", "mode": "mode"}


@dataclass
class Choice:
    current: str | None
    labels: dict[str, str]
    """The name of each value."""
    option: str | None = None
    """Its id among the `configOptions`; None if it has a method of its own."""


class Choices:
    def __init__(self, call: Call) -> None:
        self._call = call
        self._own_method: dict[Setting, Choice] = {}
        self._options: dict[Setting, Choice] = {}

    def get(self, setting: Setting) -> Choice | None:
        return self._options.get(setting) or self._own_method.get(setting)

    def current(self, setting: Setting) -> str | None:
        choice = self.get(setting)
        return choice.current if choice else None

    def values(self, setting: Setting) -> dict[str, str]:
        choice = self.get(setting)
        return choice.labels if choice else {}

    def read(self, message: Message) -> None:
        """Take in whatever a reply or an update says about them."""
        if models := message.get("models"):
            labels = _labels(models.get("availableModels") or [], "modelId")
            self._own_method["model"] = Choice(models.get("currentModelId"), labels)
        if modes := message.get("modes"):
            labels = _labels(modes.get("availableModes") or [], "id")
            self._own_method["mode"] = Choice(modes.get("currentModeId"), labels)
        if options := message.get("configOptions"):
            self._read_options(options)
        if (mode := message.get("currentModeId")) and (choice := self.get("mode")):
            choice.current = mode

    async def select(self, setting: Setting, value: str) -> None:
        """Agents accept values that they do not know, so check before and read back after."""
        choice = self._offering(setting, value)
        choice.current = value
        if choice.option is None:
            await self._call(f"session/set_{setting}", {f"{setting}Id": value})
        else:
            params = {"configId": choice.option, "value": value}
            self.read(await self._call("session/set_config_option", params))
        if (current := self.current(setting)) != value:
            raise CliFailure("cli-error", f"The agent chose {setting} {current}, not {value}.")

    def _offering(self, setting: Setting, value: str) -> Choice:
        choice = self.get(setting)
        if choice is not None and value in choice.labels:
            return choice
        offered = ", ".join(self.values(setting)) or f"no choice of {setting}"
        raise CliFailure("cli-error", f"The agent has no {setting} {value}. It offers {offered}.")

    def _read_options(self, options: list[Message]) -> None:
        self._options = {}
        for option in options:
            setting = _CATEGORIES.get(option.get("category") or option["id"])
            if setting is None or "options" not in option:
                continue
            # A category may hold more, such as a provider beside the model.
            if setting not in self._options or option["id"] == setting:
                values = [one for item in option["options"] for one in item.get("options", [item])]
                labels = _labels(values, "value")
                self._options[setting] = Choice(option.get("currentValue"), labels, option["id"])


def _labels(items: list[Message], key: str) -> dict[str, str]:
    return {item[key]: item.get("name") or "" for item in items}
