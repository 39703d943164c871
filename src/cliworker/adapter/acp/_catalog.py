"""Lists models. The protocol names the efforts of the selected model alone."""

from contextlib import suppress

from cliworker.adapter.acp._choices import Choices
from cliworker.adapter.failure import CliFailure
from cliworker.model.account import Model

_MOST_TRIED = 100


async def listed(choices: Choices, *, try_each: bool) -> list[Model]:
    """A model that is not tried gets the selected one's efforts; a run checks them again."""
    default, efforts = choices.current("model"), list(choices.values("effort"))
    models = [
        Model(id=id, label=label, efforts=efforts, default=id == default)
        for id, label in choices.values("model").items()
    ]
    others = [model for model in models if not model.default][:_MOST_TRIED] if try_each else []
    for model in others:
        with suppress(CliFailure):
            await choices.select("model", model.id)
            model.efforts = list(choices.values("effort"))
    if others and default in choices.values("model"):
        await choices.select("model", default)
    return models
