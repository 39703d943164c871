"""Text from people's files, and text for their terminals."""

import re

from cliworker.model.errors import Refused

# C0 and C1 controls but tab and newline, and the marks that reorder text on screen.
_CONTROLS = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)"
    r"|[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"
)


def decode(data: bytes, source: object) -> str:
    """Read UTF-8, with or without a byte order mark, and with any line ends."""
    try:
        return re.sub(r"\r\n?", "\n", data.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Refused(
            f"{source}, line {line}: this is not UTF-8 text. Save it as UTF-8 "
            "(Windows PowerShell writes UTF-16 unless given -Encoding utf8)."
        ) from None


def printable(text: str) -> str:
    """Strip what a terminal would obey instead of show."""
    return _CONTROLS.sub("", text)


def revealed(text: str) -> str:
    """Spell such codes out, for text that a person is about to approve."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: str, width: int) -> str:
    line = " ".join(printable(text[: width * 8]).split())
    return line if len(line) <= width else line[: width - 1] + "…"


def suggestion(word: str, known: list[str]) -> str:
    """A sentence that names the near ones, with a leading space; else nothing."""
    from difflib import get_close_matches

    near = get_close_matches(word[:100].lower(), known)
    return f" Did you mean {' or '.join(near)}?" if near else ""


def first_few(items: list[str], most: int) -> list[str]:
    """The list, cut to a length that says how much was left out."""
    return items if len(items) <= most else [*items[:most], f"and {len(items) - most:,} more"]


def tally_words(runs: int, completed: int, checks: int, checks_passed: int) -> str:
    passed = f", {checks_passed} of {checks} checks passed" if checks else ""
    count = "1 run" if runs == 1 else f"{runs} runs"
    return f"{count}, {completed / runs:.0%} completed{passed}"


def fenced(text: str) -> str:
    """A Markdown code block. Its fence is longer than any in the text, which so cannot close it."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"`{3,}", text))])
    return "\n".join([fence, text.removesuffix("\n"), fence])
