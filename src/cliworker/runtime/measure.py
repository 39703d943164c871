"""Measuring what a run changed."""

from collections.abc import Mapping

from anyio import to_thread

from cliworker.model.run import Run
from cliworker.model.worker import Worker
from cliworker.workspace.api import Workspaces

ARTIFACTS = "out"


async def measure_before(
    run: Run, worker: Worker, environment: Mapping[str, str], workspaces: Workspaces
) -> None:
    snapshot = await to_thread.run_sync(
        workspaces.snapshot, worker.directory, environment, abandon_on_cancel=True
    )
    run.before, run.unmeasured = snapshot.tree, list(snapshot.unmeasured)


async def measure_after(
    run: Run, worker: Worker, environment: Mapping[str, str], workspaces: Workspaces
) -> None:
    """Leaves `changes` null unless both snapshots could be taken."""

    def measure(before: str) -> None:
        snapshot = workspaces.snapshot(worker.directory, environment)
        run.unmeasured = list(dict.fromkeys([*run.unmeasured, *snapshot.unmeasured]))
        if snapshot.tree is not None:
            run.changes = workspaces.changes(worker.directory, before, snapshot.tree)
            run.after = snapshot.tree

    if run.before is None or run.after is not None:
        return
    try:
        await to_thread.run_sync(measure, run.before)
    except Exception as error:  # Whatever it is, the run must still get its end.
        run.unmeasured.append(f"The changes could not be measured: {error}")
    if worker.lane and worker.lane.own_folder:
        run.artifacts = [
            str(worker.directory / change.path)
            for change in run.changes or ()
            if change.path.startswith(f"{ARTIFACTS}/") and change.status != "deleted"
        ]
