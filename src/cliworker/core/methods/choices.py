"""A CLI's defaults in the caller's project."""

from typing import Any

from cliworker.core.access import cannot_hold
from cliworker.core.catalog import checked
from cliworker.core.choices import Choice, Choices
from cliworker.core.reach import find_cli, require_presence
from cliworker.core.roles import Roles
from cliworker.extension import Method
from cliworker.host import Host
from cliworker.model.caller import Caller
from cliworker.model.errors import Refused
from cliworker.model.selection import Access, Selection


async def _get(host: Host, caller: Caller, cli: str) -> dict[str, Any]:
    """The role is its name, or its text if it was typed."""
    config = find_cli(host, cli).config
    saved = Choices(host.store).get(caller.project, cli)
    choice = saved or Choice(model=config.model, effort=config.effort)
    return {**dict(choice), "role": choice.role and (choice.role.name or choice.role.prompt)}


async def _put(
    host: Host,
    caller: Caller,
    cli: str,
    model: str | None = None,
    effort: str | None = None,
    role: str | None = None,
    access: Access | None = None,
) -> Choice:
    require_presence(caller, "change a project's defaults")
    found = find_cli(host, cli)
    if access and access not in found.adapter.capabilities.access:
        raise Refused(cannot_hold(found, access))
    selection = await checked(host, caller, found, Selection(model=model, effort=effort))
    given = Roles(host.store).named_or_typed(role) if role else None
    choice = Choice(model=selection.model, effort=selection.effort, role=given, access=access)
    Choices(host.store).put(caller.project, found.name, choice)
    return choice


METHODS = [Method("choices.get", _get), Method("choices.put", _put)]
