"""What a language has to say for the judge to read it. The words are in `_english`, `_chinese`."""

import re
from enum import Enum, IntEnum, auto
from functools import cache
from typing import NamedTuple

NAME = "¤"
"""Stands for the name in a pattern that sees both sides of it."""


class Evidence(IntEnum):
    """How surely a phrase treats a name as an agent. An everyday name needs more."""

    TOOL = auto()  # "use X"
    TASK = auto()  # "use X to summarise"
    CODING = auto()  # "use X to refactor"
    PERSON = auto()  # "ask X to review"


class Lead(Enum):
    """What may stand in the clause before a frame."""

    OPENING = auto()  # only what opens a request: "could you please | ask X"
    RUN_ON = auto()  # that, or any finished thought: "the tests pass for me | ask X"
    ORDER = auto()  # an order to do some work: "fix the bug | with X"
    REQUEST = auto()  # a request that lends its verb: "ask Y to fix it | and X to test"
    ANY = auto()  # "what do you think | @X"


class Frame(NamedTuple):
    """One way to ask: patterns for the words just before a name and just after it."""

    before: str
    after: str
    evidence: Evidence
    lead: Lead = Lead.OPENING


class Pronouns(NamedTuple):
    """How a language points back at a name: "X is good at this. Let it try."

    The patterns see the words from the start of the name's clause, with `NAME` for the name.
    """

    word: str
    antecedent: str
    """Found when the name itself is spoken of, and not its adapter or its answer."""
    rival: str
    """Found when the pronoun may also mean something else: "X wrote a script. Use it."."""
    frames: tuple[Frame, ...]


class Language(NamedTuple):
    """The strings are patterns over folded text."""

    frames: tuple[Frame, ...]
    pronouns: Pronouns
    openings: tuple[str, ...]
    """One matches all of a lead that leaves the frame a request. The commonest come first."""
    run_on: str
    """Matches all of a lead that is a clause of its own, though no mark ends it."""
    order: str
    """Matches all of a lead that orders work."""
    not_asking: str
    """Found before the name in its clause, whichever language the frame is in."""
    not_after: str
    """Matches from the name on, when the rest makes it a remark or a question."""
    inquiry: str
    """Matches a clause, with `NAME` for its names, that asks about them and not for them."""
    reported: str
    """Found in earlier clauses that make this one somebody else's words, a habit or a story."""
    in_code: str
    """Found in a sentence about what a program should use, not about who should do the work."""
    withdrawal: str
    """Matches all of a lead that takes a request back."""


def any_of(words: str) -> str:
    """A pattern for one of the space-separated `words`, in which `_` is a space."""
    return either(*(word.replace("_", " ") for word in words.split()))


def either(*patterns: str) -> str:
    return "(?:" + "|".join(patterns) + ")"


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """Compile on first use. With ASCII classes, a word ends where Chinese begins."""
    return re.compile(pattern, re.ASCII)
