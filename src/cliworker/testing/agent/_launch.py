"""The agent's command line."""

from __future__ import annotations

import os
import sys

from cliworker.testing.agent._script import script

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Literal

    from cliworker.testing.agent._script import Action


def command(
    *,
    on_start: Sequence[Action] = (),
    before_session: Sequence[Action] = (),
    after_session: Sequence[Action] = (),
    without: Sequence[Literal["load", "resume", "list", "fork", "image"]] = (),
) -> list[str]:
    """The argv that starts the agent. Further arguments are only kept for `report("argv")`.

    `on_start` plays before any input is read. The next two play around the answer that opens a
    session, whether new, loaded, resumed or forked. `without` takes capabilities away.
    """
    moments = {"start": on_start, "before-session": before_session, "after-session": after_session}
    return [
        *(sys.executable, "-I", "-S", os.path.join(os.path.dirname(__file__), "__main__.py")),
        *(f"--at-{moment}={script(*actions)}" for moment, actions in moments.items() if actions),
        *(f"--without-{capability}" for capability in without),
    ]


def script_at(moment: str) -> str:
    return next((argument for argument in sys.argv if argument.startswith(f"--at-{moment}=")), "")


def offers(capability: str) -> bool:
    return f"--without-{capability}" not in sys.argv
