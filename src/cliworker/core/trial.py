"""A tiny real turn and a resume, to prove that a CLI works end to end."""

import secrets
import shutil
import tempfile
from pathlib import Path

import anyio

from cliworker.core.followup import follow_up
from cliworker.core.requests import FollowUp, Start
from cliworker.core.start import plan_start, start
from cliworker.core.waiting import wait_for_run
from cliworker.host import Host
from cliworker.model.base import Data
from cliworker.model.caller import Caller
from cliworker.model.errors import Refused
from cliworker.model.run import Run
from cliworker.runtime.verdict import STOPPED_BY_PERSON

_SECONDS = 180


class Trial(Data):
    passed: bool
    message: str


async def try_live(host: Host, caller: Caller, name: str) -> Trial:
    """In an empty folder, at the narrowest access. No worker is left behind."""
    capabilities = host.clis.get(name).adapter.capabilities
    with tempfile.TemporaryDirectory(prefix="cliworker-", ignore_cleanup_errors=True) as folder:
        caller = Caller(directory=Path(folder), environment=caller.environment)
        word = f"pebble{secrets.randbelow(10_000)}"
        prompt = f"Use no tools. Remember the word {word}, and answer only: OK"
        request = Start(cli=name, prompt=prompt, access=capabilities.access[0], timeout=_SECONDS)
        try:
            first = await start(host, await plan_start(host, caller, request))
        except Refused as refusal:
            return Trial(passed=False, message=str(refusal))
        try:
            return await _converse(host, caller, first, word if capabilities.resume else None)
        except Refused as refusal:
            return Trial(passed=False, message=str(refusal))
        finally:
            with anyio.CancelScope(shield=True):
                await host.runtime.stop(first.worker_id, STOPPED_BY_PERSON)
                host.store.workers.delete(first.worker_id)
                shutil.rmtree(host.parts.scratch(first.worker_id), ignore_errors=True)


async def _converse(host: Host, caller: Caller, first: Run, word: str | None) -> Trial:
    run = await wait_for_run(host, caller, first.worker_id, None, until_question=False)
    if run.state != "completed":
        return Trial(passed=False, message=f"The turn ended {run.state}. {run.message}")
    if word is None:
        return Trial(passed=True, message="A turn completed. This CLI cannot resume.")
    await host.parts.warm.close(run.worker_id)
    again = FollowUp(worker=run.worker, prompt="Answer only with that word.", timeout=_SECONDS)
    await follow_up(host, caller, again)
    run = await wait_for_run(host, caller, run.worker_id, None, until_question=False)
    if run.state != "completed":
        return Trial(passed=False, message=f"The resume ended {run.state}. {run.message}")
    if word not in (run.reply or ""):
        return Trial(passed=False, message="It resumed, but did not recall the first turn.")
    return Trial(passed=True, message="A turn completed, and a new process resumed its session.")
