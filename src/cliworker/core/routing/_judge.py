"""Judge one clause: it asks for its names if it fits a frame and nothing around it objects."""

import re

from cliworker.core.known_clis import KNOWN
from cliworker.core.routing._chinese import CHINESE
from cliworker.core.routing._clauses import Clause
from cliworker.core.routing._english import ENGLISH
from cliworker.core.routing._grammar import Evidence, Frame, Language, Lead, compiled
from cliworker.core.routing._names import Mention
from cliworker.core.routing._text import MASK


def is_request(clause: Clause, *, follows_request: bool) -> bool:
    languages = _languages(clause)
    if any(_objects(language, clause) for language in languages):
        return False
    needed = _evidence_needed(clause, languages)
    return any(
        frame.evidence >= needed and _fits(frame, language, clause)
        for language in languages
        for frame in language.frames
        if follows_request or frame.lead is not Lead.REQUEST
    )


def is_withdrawal(clause: Clause) -> bool:
    """As in "ask X. Actually, don't use X.", but not "don't let X touch the tests"."""
    is_last = not any(map(str.isalpha, clause.after.partition(",")[0].rstrip("了")))
    return is_last and any(
        compiled(language.withdrawal).fullmatch(clause.before) for language in _languages(clause)
    )


def _languages(clause: Clause) -> tuple[Language, ...]:
    is_ascii = (clause.earlier + clause.before + clause.after).replace(MASK, "").isascii()
    return (ENGLISH,) if is_ascii else (CHINESE, ENGLISH)


def _objects(language: Language, clause: Clause) -> bool:
    return bool(
        compiled(language.not_asking).search(clause.before)
        or compiled(language.not_after).match(clause.after)
        or compiled(language.inquiry).match(clause.before + MASK + clause.after)
        or (clause.earlier and compiled(language.reported).search(clause.earlier))
    )


def _evidence_needed(clause: Clause, languages: tuple[Language, ...]) -> Evidence:
    """The plainest name vouches for its list, unless the sentence points to another meaning."""
    sentence = f"{clause.earlier} {clause.before} {clause.after}"
    needed = min(_needs(mention, sentence) for mention in clause.mentions)
    if any(compiled(language.in_code).search(sentence) for language in languages):
        return max(needed, Evidence.CODING)
    return needed


def _needs(mention: Mention, sentence: str) -> Evidence:
    known = KNOWN.get(mention.target.name)
    if mention.needs is Evidence.TASK and known and known.elsewhere:
        words = (rf"\b{re.escape(word)}" if word.isascii() else word for word in known.elsewhere)
        if compiled("|".join(words)).search(sentence):
            return Evidence.CODING
    return mention.needs


def _fits(frame: Frame, language: Language, clause: Clause) -> bool:
    if not compiled(frame.after).match(clause.after):
        return False
    cue, position = compiled(f"(?:{frame.before})$"), 0
    while position <= len(clause.before) and (found := cue.search(clause.before, position)):
        if _may_lead(clause.before[: found.start()], frame.lead, language):
            return True
        position = found.start() + 1
    return False


def _may_lead(words: str, lead: Lead, language: Language) -> bool:
    if lead is Lead.ORDER:
        return bool(compiled(language.order).fullmatch(words))
    return lead is not Lead.OPENING or bool(compiled(language.opening).fullmatch(words))
