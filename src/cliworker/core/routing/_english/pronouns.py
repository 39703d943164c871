"""How English asks for an agent that it has just named: "X is good at this. Let it try."."""

from cliworker.core.routing._english.words import (
    ADVERB,
    AGENT_TASK,
    ASK,
    AUXILIARY,
    CODING,
    END,
    GET,
    HAND,
    JOB,
    LET,
    OBJECT,
    PAST,
    SEND,
    TASK,
    THIS,
    WHOLE,
)
from cliworker.core.routing._grammar import NAME, Evidence, Frame, Pronouns, any_of, either

_TOOL, _TASK, _, _PERSON = Evidence
_PRAISE = any_of("good better best great fast faster cheap cheaper free idle ready")
_SAID_OF_IT = either(
    AUXILIARY, PAST, _PRAISE, any_of(r"\w+s \w+ing set_up already more available today yet")
)
_PREDICATE = rf"'s (?:\w+ )?{_PRAISE}| {_SAID_OF_IT}\b"

PRONOUNS = Pronouns(
    word=r"\b(?:it|him|them|there|(?<=use )that|(?<=it )(?:over|back|along))\b(?!')",
    antecedent=rf"(?<!\bthe )(?<!\bmy )(?<!\bour )(?<!\ba ){NAME}(?:{WHOLE}|{_PREDICATE})",
    rival=either(
        rf"{NAME} (?:{ADVERB} )?(?!did){PAST} (?:{THIS}|an? |some |me |us )",
        rf"(?:ed|en|made) by {NAME}|\b(?:from|with|in|what|that|not|never|don't \w+) {NAME}",
        r"\b(?:is|are) (?:in|on|still) ",
    ),
    frames=(
        Frame(rf"\b{ASK} ", WHOLE, _PERSON),
        Frame(rf"\b{LET} ", rf" (?:{ADVERB} )?(?:{CODING}|explain|try|look|do)\b", _PERSON),
        Frame(rf"\b{LET} ", rf" {AGENT_TASK}", _TASK),
        Frame(rf"\b{GET} ", rf" to {AGENT_TASK}", _TASK),
        Frame(rf"\b(?:{HAND}|{SEND}) {OBJECT}to ", WHOLE, _TASK),
        Frame(r"\b(?:send|pass|rerun) (?:it|this|the (?:task|job)) ", END, _TASK),
        Frame(r"\b(?:give|hand|send|show) ", rf" (?:{THIS}|something|a (?:try|chance))", _TASK),
        Frame(r"\b(?:put|start|try|run) ", rf" on {THIS}", _TASK),
        Frame(r"\buse ", rf" to {CODING}\b", _TASK),
        Frame(r"\buse ", rf" (?:to {TASK}|(?:for|on) \w|again|here|instead)|{END}", _TOOL),
        Frame(r"(?<![^ ])", rf" should {JOB} {THIS}", _TASK),
    ),
)
