"""Reduce a message to the person's own words, in one spelling.

These patterns see the whole message, so each must be linear: it starts only at the edge of a word
or line, or stops at the next mark that could start it. The long ones compile on first use.
"""

import re

from cliworker.core.routing._traditional import TO_SIMPLIFIED

MASK = "§"
"""Stands where something was masked, and reads as a noun."""

_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200c\u200d\u2060\ufe0f\r"))
_PUNCTUATION = str.maketrans("\u3000\u00a0’‘“”„", '  \'\'"""')
_FOLDED: dict[int, int | None] = {**_FULL_WIDTH, **_INVISIBLE, **_PUNCTUATION, **TO_SIMPLIFIED}

_NOTICE = r"""(?x)
    \s*+(?:
        \[(?:cliworker|important:|system\b|background\b|context\ compaction)
      | <(?:task-notification|subagent_notification|local-command-|bash-std|tool[_-]result)
      | background\ job\ \S++\ (?:\(|finished)
      | review\ the\ conversation\ above\ and\ (?:consider|update)  # Hermes's background review
      | this\ session\ is\ being\ continued\ from
    )"""
_BLOCK = r"""(?xm)
        (?s:(?P<fence>`{3,}+|~{3,}+).*?(?:(?<![`~])(?:`{3,}+|~{3,}+)|\Z))
      | (?s:<!--.*?(?:-->|\Z)) | (?s:(?<!\S)/\*\s.*?(?:\*/|\Z))
      | (?s:<(?P<tag>system-reminder|blockquote|pre|code|log|output)>.*?(?:</(?P=tag)>|\Z))
      | (?<=\n)(?:\ {4}|\t)[ \t]*+(?![-*•]\ |\d++[.)]).*+        # indented code, but no sub-list
      | ^[ \t]*+(?:
            > | \$\  | // | \#\ (?:todo|fixme) | \+(?!\ |1) | @@  # quotes, shells, comments, diffs
          | \[?\d{4}-\d\d-\d\d[ t]\d | \[?\d\d:\d\d:\d\d         # logs
          | \[(?:info|warn|warning|error|debug|trace)\]
          | (?:info|warn|warning|[a-z]{0,20}error|debug|fatal|hint|usage):
        ).*+
      | (?<=\S\ )\ *+(?://|\#)\ .*+                              # trailing comments
    """
_QUOTED = r"""(?x)
        ``[^`]++`` | `[^`\n]*+` | "[^"]*+" | 「[^「」]*+」 | 『[^『』]*+』
      | 《[^《》]*+》 | «[^«»]*+»
      | (?<![a-z0-9])'(?>(?:[^'\n]|(?<=[a-z])'(?=[a-z]))+)'(?![a-z0-9])
    """
_ONE_NAME = re.compile(r"[\w-]++(?: code| cli)?", re.ASCII)
_ASCII_RUN = re.compile(r"[a-z0-9_~$%&=?#@:./\\+-]++")
_PATH_OR_CODE = re.compile(r"://|[\\=$]|^[~.]*+/|^--?[a-z]|[a-z0-9]\.[a-z]{1,4}(?![a-z])|/$|\w@\w")
_WITH = re.compile(r"\bw/? ")
_BLANKS = re.compile(r"[^\S\n]++")


def fold(text: str) -> str:
    """One spelling for case, width, quotation marks and traditional characters."""
    return text.translate(_FOLDED).lower()


def own_words(text: str) -> str:
    """Folded text with quotes, code, logs and paths masked; nothing of a notice."""
    if re.match(_NOTICE, text):
        return ""
    text = re.sub(_QUOTED, _mask_quote, re.sub(_BLOCK, MASK, text))
    text = _WITH.sub("with ", text.replace("**", ""))
    return _BLANKS.sub(" ", _ASCII_RUN.sub(_mask_path, text))


def _mask_quote(quote: re.Match[str]) -> str:
    """Marks around one word only set off a name, as in: ask `codex` to review."""
    inside = quote[0][1:-1]
    is_command = quote.string.endswith("run ", 0, quote.start())
    return inside if _ONE_NAME.fullmatch(inside) and not is_command else MASK


def _mask_path(run: re.Match[str]) -> str:
    body = run[0].rstrip(".?:")
    return MASK + run[0][len(body) :] if _PATH_OR_CODE.search(body) else run[0]
