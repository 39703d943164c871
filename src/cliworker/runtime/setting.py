"""What a run's CLI is started with, settled at the moment that the run begins."""

from pathlib import Path

from cliworker.adapter.failure import CliFailure
from cliworker.adapter.launch import Settings
from cliworker.model.worker import Session, Worker
from cliworker.runtime.clis import Cli
from cliworker.runtime.order import Order
from cliworker.runtime.parts import Parts
from cliworker.workspace.setup import copy_environment


def localized(environment: dict[str, str], worker: Worker) -> dict[str, str]:
    """The environment as it would be had the person gone to the worker's directory."""
    if worker.isolated:
        environment = copy_environment(environment, worker.isolated.original, worker.directory)
    return environment | {"PWD": str(worker.directory)}


def settings_for(worker: Worker, cli: Cli, order: Order, parts: Parts) -> Settings:
    if not worker.directory.is_dir():
        raise CliFailure("crashed", f"The worker's directory, {worker.directory}, is gone.")
    project = parts.config.last_good().for_project(worker.project)
    environment = cli.environment(order.caller)
    return Settings(
        command=cli.command(environment),
        directory=worker.directory,
        environment=localized(environment, worker),
        scratch=parts.scratch(worker.id),
        temporary_prefix=parts.temporary_prefix,
        **dict(order.selection),
        schema=order.schema if cli.adapter.capabilities.schema else None,
        trusted=bool(project.trusted),
        network=project.network,
        writable=[
            (worker.project / Path(each).expanduser()).resolve() for each in project.writable
        ],
    )


def untrusted_files(worker: Worker, cli: Cli, settings: Settings) -> list[str]:
    """The project's own configuration that this run skips."""
    files = [] if settings.trusted else cli.project_files(worker.project, worker.directory)
    if files and not cli.adapter.capabilities.skips_project_config:
        # It appeared after the run was accepted: an earlier run may have written it.
        message = f"{cli.title} would run {', '.join(files)}, and the project is not trusted."
        raise CliFailure("cli-error", f"{message} Run `cliworker trust`, or remove that.")
    return files


def refuse_unagreed_credits(cli: Cli, order: Order, account: str | None, parts: Parts) -> None:
    """The plan may have run out while the run was queued."""
    reading = parts.quotas.of(cli.name, account)
    if reading and reading.quota.on_credits and not order.may_spend:
        full = [each.resets_at or 0 for each in reading.quota.windows if each.used_percent >= 100]
        message = "The plan is used up, and nobody agreed to pay for this run with credits."
        raise CliFailure("quota", message, resets_at=max(full, default=0) or None)


def session_for(worker: Worker, cli: Cli, order: Order, account: str | None) -> Session:
    """The session that the run goes on in. It is never swapped without being asked."""
    session = worker.session
    if order.new_session:
        return Session(account=account)
    has_history = session.prompted or session.branch_from
    has_moved = session.has_left(account)
    if has_history and has_moved and not order.accept_account:
        message = f"{cli.title} is now on another account than the one that this session began on."
        raise CliFailure("account-changed", message)
    if not session.prompted:
        return Session(account=account, branch_from=session.branch_from, briefed=session.briefed)
    if session.id is None and not session.briefed:
        return Session(account=account)  # It never got as far as having one.
    if session.id is None:
        raise CliFailure("session-lost", f"{cli.title} gave no session id to resume.")
    return session.model_copy(update={"account": account or session.account})
