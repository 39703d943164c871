"""Trusting a project."""

from typing import Any

from cliworker.core.reach import require_presence
from cliworker.extension import Method
from cliworker.host import Host
from cliworker.model.caller import Caller


async def _trust(host: Host, caller: Caller, trusted: bool = True) -> dict[str, Any]:
    if trusted:
        require_presence(caller, "trust a project")
    host.config.set_for_project(caller.project, "trusted", trusted)
    directory, clis = caller.directory.resolve(), host.clis.usable().values()
    files = {file for cli in clis for file in cli.project_files(caller.project, directory)}
    return {"project": caller.project, "trusted": trusted, "files": sorted(files)}


METHODS = [Method("project.trust", _trust)]
