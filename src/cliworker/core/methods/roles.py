"""The role library, with how each role has done."""

from cliworker.core.roles import Roles
from cliworker.extension import Method
from cliworker.host import Host
from cliworker.model.caller import Caller
from cliworker.model.errors import Refused
from cliworker.model.run import Tally
from cliworker.model.selection import Role
from cliworker.validation import validate


class RoleInfo(Role):
    record: dict[str, Tally]
    """By CLI."""


async def list_roles(host: Host, caller: Caller) -> list[RoleInfo]:
    records = host.store.runs.tally_by_role()
    return [
        RoleInfo(**dict(role), record=records.get(name, {}))
        for name, role in Roles(host.store).all().items()
    ]


async def _put(
    host: Host,
    caller: Caller,
    name: str,
    prompt: str | None = None,
    summary: str | None = None,
    exists: bool | None = None,
) -> Role:
    """What is left out stays as it is. `exists` insists on an edit, or on a new role."""
    roles = Roles(host.store)
    old = roles.get(name) if exists else roles.all().get(name)
    if old and exists is False:
        raise Refused(f"There is already a role named {name}. Edit it, or choose another name.")
    if not (prompt.strip() if prompt is not None else old):
        raise Refused("The role's prompt is empty. Say how a worker in that role should work.")
    given = {"prompt": prompt and prompt.strip(), "summary": summary}
    fields = dict(old or ()) | {key: value for key, value in given.items() if value is not None}
    roles.put(name, validate(Role, fields, ("role",)))
    return roles.get(name)


async def _remove(host: Host, caller: Caller, name: str) -> Role:
    """Workers that have the role keep their copy."""
    roles = Roles(host.store)
    role = roles.get(name)
    roles.remove(name)
    return role


METHODS = [
    Method("roles.list", list_roles, for_models=True),
    Method("roles.put", _put, for_models=True),
    Method("roles.remove", _remove, for_models=True),
]
