"""Judge one clause: it asks for its names if it fits a frame and nothing around it objects."""

import re
from collections.abc import Iterable

from cliworker.core.routing._chinese import CHINESE
from cliworker.core.routing._clauses import Clause, pronoun_clauses
from cliworker.core.routing._english import ENGLISH
from cliworker.core.routing._grammar import NAME, Evidence, Frame, Language, Lead, compiled
from cliworker.core.routing._names import Mention
from cliworker.core.routing._text import MASK


def is_request(clause: Clause, *, follows_request: bool) -> bool:
    needed = _evidence_needed(clause)
    for language in _languages(clause):
        frames = (f for f in language.frames if follows_request or f.lead is not Lead.REQUEST)
        if _asks(clause, language, frames, needed) or _asks_by_pronoun(clause, language, needed):
            return True
    return False


def is_withdrawal(clause: Clause) -> bool:
    """As in "ask X. Actually, don't use X.", but not "don't let X touch the tests"."""
    is_last = not any(map(str.isalpha, clause.after.partition(",")[0].rstrip("了")))
    return is_last and any(
        compiled(language.withdrawal).fullmatch(clause.before) for language in _languages(clause)
    )


def _languages(clause: Clause) -> tuple[Language, ...]:
    words = clause.earlier + clause.before + clause.after + clause.following
    is_ascii = words.replace(MASK, "").replace(NAME, "").isascii()
    return (ENGLISH,) if is_ascii else (CHINESE, ENGLISH)


def _asks(clause: Clause, language: Language, frames: Iterable[Frame], needed: Evidence) -> bool:
    fits = any(frame.evidence >= needed and _fits(frame, language, clause) for frame in frames)
    return fits and not any(_objects(each, clause) for each in _languages(clause))


def _asks_by_pronoun(clause: Clause, language: Language, needed: Evidence) -> bool:
    pronouns = language.pronouns
    for lead, pointing in pronoun_clauses(clause, pronouns.word):
        if compiled(pronouns.antecedent).search(lead):
            has_rival = compiled(pronouns.rival).search(lead)
            if _asks(pointing, language, pronouns.frames, Evidence.PERSON if has_rival else needed):
                return True
    return False


def _objects(language: Language, clause: Clause) -> bool:
    return bool(
        compiled(language.not_asking).search(clause.before)
        or compiled(language.not_after).match(clause.after)
        or compiled(language.inquiry).match(clause.before + NAME + clause.after)
        or (clause.earlier and compiled(language.reported).search(clause.earlier))
    )


def _evidence_needed(clause: Clause) -> Evidence:
    """The plainest name vouches for its list, unless the sentence points to another meaning."""
    sentence = f"{clause.earlier} {clause.before} {clause.after}"
    needed = min(_needs(mention, sentence) for mention in clause.mentions)
    if any(compiled(language.in_code).search(sentence) for language in _languages(clause)):
        return max(needed, Evidence.CODING)
    return needed


def _needs(mention: Mention, sentence: str) -> Evidence:
    words = [rf"\b{re.escape(word)}" if word.isascii() else word for word in mention.elsewhere]
    is_elsewhere = words and compiled("|".join(words)).search(sentence)
    return Evidence.CODING if is_elsewhere else mention.needs


def _fits(frame: Frame, language: Language, clause: Clause) -> bool:
    """The words before come first: their patterns are the quickest to compile."""
    cue = compiled(f"(?:{frame.before})$")
    found = cue.search(clause.before)
    if not (found and compiled(frame.after).match(clause.after)):
        return False
    while found and not _may_lead(clause.before[: found.start()], frame.lead, language):
        is_last = found.start() == len(clause.before)
        found = None if is_last else cue.search(clause.before, found.start() + 1)
    return found is not None


def _may_lead(words: str, lead: Lead, language: Language) -> bool:
    patterns = {
        Lead.OPENING: language.openings,
        Lead.RUN_ON: (*language.openings, language.run_on),
        Lead.ORDER: (language.order,),
    }.get(lead)
    if patterns is None or (not words and lead is not Lead.ORDER):
        return True
    return any(compiled(pattern).fullmatch(words) for pattern in patterns)
