"""What state each CLI is in, and the next step for each problem."""

import re
from typing import Literal

import anyio

from cliworker.adapter.failure import CliFailure
from cliworker.adapter.launch import Launch
from cliworker.core.known_clis import KNOWN
from cliworker.core.reach import adapter_hint
from cliworker.host import Host
from cliworker.model.account import Account
from cliworker.model.base import Data
from cliworker.model.caller import Caller
from cliworker.model.run import Auth
from cliworker.model.selection import Access
from cliworker.runtime.clis import Cli
from cliworker.runtime.secrets import Redactor

_VERSION = re.compile(r"\d+(?:\.\d+)+[\w.+-]*\b")
_VERSION_SECONDS = 20
_AT_ONCE = 8


class Health(Data):
    """`ready` means that nothing is known to be wrong. What is unknown is null."""

    cli: str
    title: str
    state: Literal["ready", "needs-login", "cli-missing", "not-installed", "disabled", "broken"]
    message: str | None = None
    """What is wrong or worth knowing, and the next step."""
    command: list[str] | None = None
    version: str | None = None
    tested: bool | None = None
    """This version is one that the adapter was tested with."""
    verified: bool | None = None
    """The adapter was tested against the real program at all."""
    logged_in: bool | None = None
    auth: Auth | None = None
    account: str | None = None
    access: list[Access] = []


def cli_names(host: Host) -> list[str]:
    return list(dict.fromkeys([*KNOWN, *host.clis.all()]))


def glance(host: Host, caller: Caller, name: str) -> Health:
    """All that can be told without starting the CLI."""
    cli = host.clis.all().get(name)
    title = KNOWN[name].title if name in KNOWN else name
    if cli is None and name not in host.plugins.problems:
        return Health(cli=name, title=title, state="not-installed", message=adapter_hint(name))
    if not isinstance(cli, Cli):
        message = cli.message if cli else host.plugins.problems[name]
        state: Literal["disabled", "broken"] = "disabled" if cli and cli.disabled else "broken"
        return Health(cli=name, title=title, state=state, message=message)
    capabilities = cli.adapter.capabilities
    verified = None if cli.adapter.recipe else capabilities.verified
    health = Health(cli=name, title=cli.title, state="ready", verified=verified)
    health.access = list(capabilities.access)
    try:
        environment = cli.environment(caller)
        health.command = [*map(Redactor(environment), cli.command(environment))]
    except CliFailure as failure:
        health.state, health.message = "cli-missing", failure.message
    return health


async def examine(host: Host, caller: Caller, names: list[str]) -> list[Health]:
    found = [glance(host, caller, name) for name in names]
    limiter = anyio.CapacityLimiter(_AT_ONCE)

    async def probe(health: Health) -> None:
        async with limiter:
            await _probe(host, caller, host.clis.get(health.cli), health)

    async with anyio.create_task_group() as probes:
        for health in found:
            if health.state == "ready":
                probes.start_soon(probe, health)
    return found


async def _probe(host: Host, caller: Caller, cli: Cli, health: Health) -> None:
    async def read(launch: Launch) -> Account:
        await _read_version(cli, launch, health)
        return await cli.adapter.account(launch)

    notes = []
    try:
        account = await host.probes.ask(cli, caller, read)
    except CliFailure as failure:
        if failure.reason == "cli-missing":
            health.state, health.message = "cli-missing", failure.message
            return
        account = Account(logged_in=False if failure.reason == "needs-login" else None)
        if account.logged_in is None:
            notes.append(f"Its login state is unknown. {failure.message}")
    health.logged_in, health.auth = account.logged_in, account.method
    health.account = account.label and Redactor(cli.environment(caller))(account.label)
    if account.logged_in is False:
        health.state = "needs-login"
        notes.append(f"Run `cliworker login {cli.name}`.")
    if health.tested is False and cli.adapter.program:
        notes.append(
            f"This version is untested; {', '.join(cli.adapter.program.tested)} was tested."
        )
    if health.verified is False:
        notes.append("Unverified: its adapter was built from documents, and never run for real.")
    health.message = " ".join(notes) or None


async def _read_version(cli: Cli, launch: Launch, health: Health) -> None:
    if (program := cli.adapter.program) is None:
        return
    with anyio.move_on_after(_VERSION_SECONDS):
        printed = await launch.output(*program.version)
        found = _VERSION.search(printed.stdout + printed.stderr)
        health.version = found[0] if found and not printed.code else None
    if health.version and program.tested:
        health.tested = health.version in program.tested
