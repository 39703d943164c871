"""Whether a project's own CLI configuration may run."""

from pathlib import Path

from cliworker.core.selection import asks_selection
from cliworker.host import Host
from cliworker.model.caller import Caller
from cliworker.model.question import Field, Form, Option
from cliworker.runtime.clis import Cli

_RISK = "It can run commands as you: hooks, MCP servers and key helpers."


def ask_trust(host: Host, caller: Caller, cli: Cli, project: Path, directory: Path) -> bool | None:
    """The person's answer, to be saved when the run is accepted. None if nothing was asked."""
    trusted = host.config.current().for_project(project).trusted
    if trusted or not (files := cli.project_files(project, directory)):
        return None
    title = f"Trust {project}?"
    detail = f"It has its own configuration for {cli.title}: {', '.join(files)}. {_RISK}"
    if not cli.adapter.capabilities.skips_project_config:
        detail += f" {cli.title} cannot run without it."
        advice = "A person can trust the project with `cliworker trust`."
        unasked = f"The project is not trusted. {detail} {advice}"
        host.questions.consent(caller, "trust", title, detail=detail, unasked=unasked)
        return True
    if trusted is False or not asks_selection(host, caller):
        return None
    options = [Option(value="no", label="Run without it"), Option(value="yes", label="Trust")]
    fields = [Field(id="trust", label="Let it run?", options=options)]
    form = Form(kind="consent", title=title, detail=detail, fields=fields)
    return host.questions.require(caller, "trust", form)["trust"] == "yes"


def save_trust(host: Host, project: Path, answer: bool | None) -> None:
    if answer is not None:
        host.config.set_for_project(project, "trusted", answer)
