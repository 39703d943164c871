"""Find where a text names a CLI or a worker."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from cliworker.core.known_clis import KNOWN, KnownCli
from cliworker.core.routing._grammar import Evidence
from cliworker.core.routing._text import fold

# Chinese has no spaces, so each character is a word. `codex-1` is one word, and so is not `codex`.
_LETTER = r"[^\W\u2e80-\u9fff]"
_WORD = re.compile(rf"{_LETTER}++(?>(?:-{_LETTER}++)*)|\w")
_SHORTEST_WITH_SLIPS = 5
_NOT_SLIPS = frozenset(word for cli in KNOWN.values() for word in cli.not_slips)


class Target(NamedTuple):
    name: str
    is_worker: bool = False


class Mention(NamedTuple):
    target: Target
    needs: Evidence
    elsewhere: tuple[str, ...]
    """Words that show another meaning of this spelling."""
    start: int
    end: int

    @property
    def is_plain_word(self) -> bool:
        """Such as `docs` or `api`: a name only when addressed, and never what "it" means."""
        return self.needs is Evidence.PERSON


class _Meaning(NamedTuple):
    target: Target
    needs: Evidence
    elsewhere: tuple[str, ...] = ()


class _Lexicon(NamedTuple):
    meanings: Mapping[str, _Meaning]
    lengths: Mapping[str, list[int]]
    """By first word, the lengths of the spellings that begin with it, longest first."""

    @classmethod
    def of(cls, meanings: Mapping[str, _Meaning]) -> "_Lexicon":
        lengths: dict[str, set[int]] = {}
        for spelling in meanings:
            if first := _WORD.match(spelling):
                lengths.setdefault(first[0], set()).add(len(spelling))
        return cls(meanings, {word: sorted(found, reverse=True) for word, found in lengths.items()})

    def longest(self, text: str, word: re.Match[str]) -> Mention | None:
        for length in self.lengths.get(word[0], ()):
            start, end = word.start(), word.start() + length
            meaning = self.meanings.get(text[start:end])
            if meaning and _ends_a_word(text, end):
                return Mention(*meaning, start, end)
        return None


def find_mentions(
    text: str, clis: Mapping[str, Sequence[str]], workers: Collection[str]
) -> Iterator[Mention]:
    """The names in folded text. The longest spelling wins, and then a worker over a CLI."""
    declared = tuple((name, tuple(aliases)) for name, aliases in clis.items())
    lexicons = _worker_lexicon(tuple(workers)), _cli_lexicon(declared)
    worker_words, cli_words = (lexicon.lengths for lexicon in lexicons)
    slips = _slips(declared)
    reached = 0
    for word in _WORD.finditer(text):
        if word.start() < reached:
            continue
        if word[0] in worker_words or word[0] in cli_words:
            found = filter(None, (lexicon.longest(text, word) for lexicon in lexicons))
            if mention := max(found, key=lambda mention: mention.end, default=None):
                reached = mention.end
                yield mention
        elif meaning := _versioned(word[0], lexicons[1]) or slips.meaning(word[0]):
            yield Mention(*meaning, *word.span())


def _versioned(word: str, clis: _Lexicon) -> _Meaning | None:
    """A name run together with a version, as in `qwen3`. `codex-3` would be a worker."""
    return clis.meanings.get(word[:-1]) if len(word) > 4 and word[-1].isdigit() else None


def _ends_a_word(text: str, end: int) -> bool:
    last = _WORD.match(text, end - 1, end + 2)
    return end <= len(text) and (last is None or last.end() == end)


_Declared = tuple[tuple[str, tuple[str, ...]], ...]


@lru_cache(maxsize=8)
def _worker_lexicon(workers: tuple[str, ...]) -> _Lexicon:
    return _Lexicon.of({fold(name): _worker_meaning(name) for name in workers})


def _worker_meaning(name: str) -> _Meaning:
    """A plain word such as `docs` is mostly just that word, unlike `codex-1`."""
    needs = Evidence.PERSON if name.isalpha() else Evidence.TOOL
    return _Meaning(Target(name, is_worker=True), needs)


@lru_cache(maxsize=8)
def _cli_lexicon(declared: _Declared) -> _Lexicon:
    """A CLI's own name beats any alias, and a declared alias beats a known one."""
    entries = [*((cli.name, cli.aliases) for cli in KNOWN.values()), *declared]
    spelt = [(name, alias) for name, aliases in entries for alias in aliases]
    spelt += [(name, name) for name, _ in entries]
    return _Lexicon.of(dict(pair for name, alias in spelt for pair in _spellings(name, alias)))


def _spellings(name: str, alias: str) -> Iterator[tuple[str, _Meaning]]:
    known, alias = KNOWN.get(name), fold(alias).strip()
    certain = _Meaning(Target(name), Evidence.TOOL)
    meaning = _meaning(known, alias) if known else certain
    for maker in known.makers if known else ():
        for joint in " ", "'s ", "", "的", "的 ":
            yield fold(maker) + joint + alias, certain
    for space in " -":
        yield alias.replace(" ", space).replace("-", space), meaning
        yield f"{alias}{space}cli", certain
    for spelling in alias.replace(" ", ""), alias:
        yield spelling, meaning


def _meaning(known: KnownCli, alias: str) -> _Meaning:
    target = Target(known.name)
    if alias not in known.everyday:
        return _Meaning(target, Evidence.TOOL, known.elsewhere if alias == known.name else ())
    return _Meaning(target, Evidence.PERSON if known.generic else Evidence.TASK, known.elsewhere)


class _Slips:
    """Long names with one letter added, dropped, changed or swapped."""

    def __init__(self, meanings: Mapping[str, _Meaning]) -> None:
        self._meanings = meanings
        self._by_end: dict[str, list[str]] = {}
        for spelling in meanings:
            if len(spelling) >= _SHORTEST_WITH_SLIPS and spelling.isalpha() and spelling.isascii():
                for end in self._ends(spelling):
                    self._by_end.setdefault(end, []).append(spelling)

    @staticmethod
    def _ends(word: str) -> tuple[str, str]:
        """One slip leaves an end whole, which rules out most words without measuring."""
        return f"{word[:2]}-", f"-{word[-2:]}"

    def meaning(self, word: str) -> _Meaning | None:
        if len(word) < _SHORTEST_WITH_SLIPS - 1 or word in _NOT_SLIPS or not word.isalpha():
            return None
        near = [name for end in self._ends(word) for name in self._by_end.get(end, ())]
        meant = {self._meanings[name] for name in near if _is_slip(word, name)}
        return meant.pop() if len(meant) == 1 else None


def _is_slip(word: str, name: str) -> bool:
    if abs(len(word) - len(name)) > 1 or len(set(word) ^ set(name)) > 2:
        return False
    from rapidfuzz.distance import OSA

    return OSA.distance(word, name, score_cutoff=1) == 1


@lru_cache(maxsize=8)
def _slips(declared: _Declared) -> _Slips:
    return _Slips(_cli_lexicon(declared).meanings)
