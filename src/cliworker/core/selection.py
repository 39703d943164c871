"""Settling a new worker's model, effort, role and access."""

from dataclasses import dataclass

from cliworker.core.access import settle_access
from cliworker.core.catalog import checked, find_model, read_catalog
from cliworker.core.choices import Choice, Choices
from cliworker.core.interview import Interview
from cliworker.core.requests import Start
from cliworker.core.roles import Roles
from cliworker.host import Host
from cliworker.model.caller import Caller
from cliworker.model.errors import Refused
from cliworker.model.selection import Role, Selection
from cliworker.runtime.clis import Cli


@dataclass(frozen=True)
class Chosen:
    selection: Selection
    role: Role | None
    source: str
    """Whose choice it was, in words."""
    to_save: Choice | None
    """What the person has just answered."""


def asks_selection(host: Host, caller: Caller) -> bool:
    """In a terminal or the panel, the person has flags and fields to say it with."""
    return caller.actor == "model" and caller.can_ask and host.config.current().ask


async def choose(host: Host, caller: Caller, cli: Cli, request: Start) -> Chosen:
    saved = Choices(host.store).get(caller.project, cli.name)
    answered = await _interview(host, caller, cli, request, saved)
    base = answered or saved or Choice(model=cli.config.model, effort=cli.config.effort)
    configured = host.config.current().for_project(caller.project).default_access
    granted = configured or base.access or cli.config.default_access or "edit"
    selection = await _model_and_effort(host, caller, cli, request, base)
    role = Roles(host.store).named_or_typed(request.role) if request.role else base.role
    selection.access = settle_access(host, caller, cli, request.access or granted, granted)
    return Chosen(selection, role, _source(request, answered, saved), answered)


def remember(host: Host, caller: Caller, cli: Cli, chosen: Chosen) -> None:
    if chosen.to_save is not None:
        choices = Choices(host.store)
        choices.put(caller.project, cli.name, chosen.to_save)
        choices.confirm(caller, cli.name)


async def _model_and_effort(
    host: Host, caller: Caller, cli: Cli, request: Start, base: Choice
) -> Selection:
    """An effort belongs to the model that it was chosen for, however the request spells that."""
    asked_for = (await checked(host, caller, cli, Selection(model=request.model))).model
    is_same = asked_for is None or base.model in (asked_for, request.model)
    effort = base.effort if is_same else None
    wanted = Selection(
        model=asked_for or base.model, effort=request.effort or effort, speed=request.speed
    )
    try:
        return await checked(host, caller, cli, wanted)
    except Refused as refusal:
        if request.model or request.effort or request.speed:
            raise
        raise Refused(f"The saved choice no longer holds, so name a model. {refusal}") from None


async def _interview(
    host: Host, caller: Caller, cli: Cli, request: Start, saved: Choice | None
) -> Choice | None:
    """None if there is nothing to ask, or nobody."""
    if not asks_selection(host, caller):
        return None
    interview = Interview(host, caller, cli, request)
    confirmed = Choices(host.store).is_confirmed(caller, cli.name)
    if saved is None or await _has_gone(host, caller, cli, saved, fresh=not confirmed):
        return await interview.choose(saved or Choice())
    if confirmed:
        return None
    return saved if interview.keeps(saved) else await interview.choose(saved)


async def _has_gone(host: Host, caller: Caller, cli: Cli, saved: Choice, *, fresh: bool) -> bool:
    if saved.model is None:
        return False
    catalog = await read_catalog(host, caller, cli, fresh=fresh and not caller.answers)
    model = find_model(catalog, saved.model)
    return bool(catalog.models) and (model is None or saved.effort not in (None, *model.efforts))


def _source(request: Start, answered: Choice | None, saved: Choice | None) -> str:
    if answered is not None:
        return "the person's choice"
    if request.model:
        return "the model asked for"
    return "the project's saved choice" if saved else "the CLI's defaults"
