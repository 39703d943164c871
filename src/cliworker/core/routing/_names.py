"""Find where a text names a CLI or a worker."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from cliworker.core.known_clis import KNOWN
from cliworker.core.routing._text import fold

# Chinese has no spaces, so each character is a word. `codex-1` is one word, and so is not `codex`.
_LETTER = r"[^\W①-⓿\u2e80-\u9fff]"
_WORD = re.compile(rf"{_LETTER}++(?>(?:-{_LETTER}++)*)|\w")
_SHORTEST_WITH_SLIPS = 5
_NOT_SLIPS = frozenset(word for cli in KNOWN.values() for word in cli.not_slips)

CLI, WORKER, PLAIN_WORKER = "cli", "worker", "plain worker"


class Target(NamedTuple):
    name: str
    is_worker: bool = False


class Mention(NamedTuple):
    target: Target
    kind: str
    """One of the three above or, for an everyday spelling such as `pi`, that spelling."""
    start: int
    end: int


class _Meaning(NamedTuple):
    target: Target
    kind: str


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
    return _Meaning(Target(name, is_worker=True), PLAIN_WORKER if name.isalpha() else WORKER)


@lru_cache(maxsize=8)
def _cli_lexicon(declared: _Declared) -> _Lexicon:
    """A CLI's own name beats any alias, and a declared alias beats a known one."""
    entries = [*((cli.name, cli.aliases) for cli in KNOWN.values()), *declared]
    spelt = [(name, alias) for name, aliases in entries for alias in aliases]
    spelt += [(name, name) for name, _ in entries]
    return _Lexicon.of(dict(pair for name, alias in spelt for pair in _spellings(name, alias)))


def _spellings(name: str, alias: str) -> Iterator[tuple[str, _Meaning]]:
    known, alias = KNOWN.get(name), fold(alias).strip()
    certain = _Meaning(Target(name), CLI)
    meaning = _Meaning(Target(name), alias) if known and alias in known.everyday else certain
    for maker in known.makers if known else ():
        for joint in " ", "'s ", "", "的", "的 ":
            yield fold(maker) + joint + alias, certain
    for space in " -":
        yield f"{alias}{space}cli", certain
    yield from ((spelling, meaning) for spelling in _spacings(name, alias))


def _spacings(name: str, alias: str) -> list[str]:
    """`oh my pi` in all three ways. But "have Codex work on it" does not name `codex-work`."""
    words = re.split("[ -]", alias)
    is_another_first = words[0] in KNOWN and words[0] != name
    spaced = [] if is_another_first else [" ".join(words)]
    return [alias, alias.replace(" ", ""), "-".join(words), *spaced]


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
