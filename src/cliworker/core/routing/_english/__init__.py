"""How English asks for an agent. Patterns match folded text, with single spaces."""

from cliworker.core.routing._english import context
from cliworker.core.routing._english.frames import FRAMES
from cliworker.core.routing._english.pronouns import PRONOUNS
from cliworker.core.routing._english.words import AND, APPOSITION, NEW_CLAUSE
from cliworker.core.routing._grammar import Language

__all__ = ["AND", "APPOSITION", "ENGLISH", "NEW_CLAUSE"]

ENGLISH = Language(
    frames=FRAMES,
    pronouns=PRONOUNS,
    openings=context.OPENINGS,
    run_on=context.RUN_ON,
    order=context.ORDER,
    not_asking=context.NOT_ASKING,
    not_after=context.NOT_AFTER,
    inquiry=context.INQUIRY,
    reported=context.REPORTED,
    in_code=context.IN_CODE,
    withdrawal=context.WITHDRAWAL,
)
