"""Checking a model, an effort and a speed tier against what the CLI offers."""

import time

from cliworker.adapter.failure import CliFailure
from cliworker.host import Host
from cliworker.model.account import Catalog, Model
from cliworker.model.base import Data
from cliworker.model.caller import Caller
from cliworker.model.errors import Refused
from cliworker.model.selection import Selection
from cliworker.runtime.clis import Cli
from cliworker.text import first_few, suggestion

_LISTED = 15


async def read_catalog(host: Host, caller: Caller, cli: Cli, *, fresh: bool = False) -> Catalog:
    """Empty if the CLI is missing or logged out: the run then ends as `blocked`, and says why."""
    try:
        return await host.probes.catalog(cli, caller, newer_than=time.time() - 2 if fresh else 0)
    except CliFailure as failure:
        if failure.reason in ("cli-missing", "needs-login"):
            return Catalog()
        raise Refused(f"Cannot list the models of {cli.title}. {failure.message}") from None


def find_model(catalog: Catalog, name: str | None) -> Model | None:
    """By id, alias or label, in any letter case; with no name, the default."""
    if name is None:
        return next((model for model in catalog.models if model.default), None)
    exact = [model for model in catalog.models if model.id == name]
    others = [
        model
        for model in catalog.models
        if name.casefold() in map(str.casefold, (model.id, model.label, *model.aliases))
    ]
    found = exact or [model for model in others if not model.default] or others
    return found[0] if len(found) == 1 else None


async def checked(host: Host, caller: Caller, cli: Cli, selection: Selection) -> Selection:
    """CLIs pass unknown values on, or quietly drop them, so we refuse them first."""
    if selection.effort and not cli.adapter.capabilities.efforts:
        raise Refused(f"{cli.title} has no effort setting. Leave the effort out.")
    if not (selection.model or selection.effort or selection.speed):
        return selection
    try:
        return _checked(await read_catalog(host, caller, cli), cli, selection)
    except Refused:
        return _checked(await read_catalog(host, caller, cli, fresh=True), cli, selection)


async def amended(host: Host, caller: Caller, cli: Cli, base: Selection, wishes: Data) -> Selection:
    """With the model, effort and speed of `wishes`. Null leaves one alone; empty text unsets it."""
    given = wishes.model_dump(include={"model", "effort", "speed"}, exclude_none=True)
    changes = {key: value or None for key, value in given.items()}
    return await checked(host, caller, cli, base.model_copy(update=changes))


def _checked(catalog: Catalog, cli: Cli, selection: Selection) -> Selection:
    if not catalog.models:
        return selection
    model = find_model(catalog, selection.model)
    if model is None and selection.model:
        raise _unknown(cli.title, "model", selection.model, [each.id for each in catalog.models])
    candidates, owner = ([model], model.id) if model else (catalog.models, cli.title)
    efforts = [effort for each in candidates for effort in each.efforts]
    speeds = [speed for each in candidates for speed in each.speeds]
    # An alias may name one version of a model, so it is passed on as it was given.
    is_alias = model is not None and selection.model in model.aliases
    return Selection(
        model=model.id if model and selection.model and not is_alias else selection.model,
        effort=_one_of(efforts, selection.effort, owner, "effort"),
        speed=_one_of(speeds, selection.speed, owner, "speed tier"),
        access=selection.access,
    )


def _one_of(offered: list[str], given: str | None, owner: str, what: str) -> str | None:
    if given is None:
        return None
    for value in offered:
        if value.casefold() == given.casefold():
            return value
    raise _unknown(owner, what, given, list(dict.fromkeys(offered)))


def _unknown(owner: str, what: str, given: str, offered: list[str]) -> Refused:
    listed = f"It has: {', '.join(first_few(offered, _LISTED))}." if offered else "Leave it out."
    return Refused(f"{owner} has no {what} {given!r}.{suggestion(given, offered)} {listed}")
