"""Which access level a run gets, and who must agree to it."""

from cliworker.host import Host
from cliworker.model.caller import Caller
from cliworker.model.errors import Refused
from cliworker.model.selection import ACCESS_LEVELS, Access
from cliworker.runtime.clis import Cli

MEANINGS: dict[Access, str] = {
    "read": "Look only; nothing changes",
    "edit": "Change files in the project; anything else is sandboxed or asks you",
    "full": "Anything, unasked",
}


def settle_access(host: Host, caller: Caller, cli: Cli, wanted: Access, granted: Access) -> Access:
    """`granted` is what the person allows without being asked."""
    offered = cli.adapter.capabilities.access
    wanted = capped(caller, cli, wanted)
    if wanted in offered and (caller.actor == "person" or not _wider(wanted, granted)):
        return wanted
    if wanted in offered:
        why = f"{cli.title} was asked for with {wanted} access."
    elif wanted == "edit" and "full" in offered:
        why, wanted = cannot_hold(cli, "edit"), "full"
    else:
        raise Refused(f"{cannot_hold(cli, wanted)} It offers: {', '.join(offered)}.")
    host.questions.consent(
        caller,
        "access",
        f"Give {cli.title} {wanted} access?",
        detail=f"{why}\nWhat {wanted} allows: {MEANINGS[wanted].lower()}.",
        unasked=(
            f"{why} Only a person can grant {wanted} access: with --access {wanted}, or with "
            f'default_access = "{wanted}" under [cli.{cli.name}] in the config.'
        ),
    )
    return wanted


def capped(caller: Caller, cli: Cli, access: Access) -> Access:
    """A harness in plan or read-only mode caps its workers at `read`."""
    if not caller.read_only:
        return access
    if "read" not in cli.adapter.capabilities.access:
        mode = "This harness is in plan or read-only mode, which caps workers at read."
        raise Refused(f"{mode} {cannot_hold(cli, 'read')}")
    return "read"


def cannot_hold(cli: Cli, level: Access) -> str:
    note = cli.adapter.capabilities.access_note.rstrip(".")
    return f"{cli.title} cannot be held to {level} access: {note}."


def _wider(first: Access, second: Access) -> bool:
    return ACCESS_LEVELS.index(first) > ACCESS_LEVELS.index(second)
