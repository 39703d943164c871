"""Workers' names."""

import re
from pathlib import Path

from cliworker.host import Host
from cliworker.model.base import Data
from cliworker.model.errors import Refused

_NAME = re.compile(r"\w[\w.-]{0,63}")


class _Counter(Data):
    last: int = 0


def check_spelling(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise Refused(
            f"{name[:80]!r} cannot be a name. Use up to 64 letters, digits, dots, dashes or "
            "underscores, and begin with a letter or digit."
        )


def check_free(host: Host, project: Path, name: str) -> None:
    check_spelling(name)
    if holder := host.store.workers.named(project, name):
        advice = "restore and rename that one" if holder.removed else "send that one a follow-up"
        raise Refused(f"The name {name} is taken. Choose another, or {advice}.")


def check_free_everywhere(host: Host, name: str) -> None:
    """For a lane, which every project sees."""
    check_free(host, Path(), name)
    if host.store.workers.is_named_anywhere(name):
        raise Refused(f"A worker of some project is named {name}. Choose another name.")


def given_or_next(host: Host, project: Path, stem: str, name: str | None) -> str:
    if name is None:
        return next_name(host, project, stem)
    check_free(host, project, name)
    return name


def next_name(host: Host, project: Path, cli: str) -> str:
    """A number is never given twice, so an old notice cannot be about a new worker."""
    counters, key = host.store.records("counter", _Counter), f"{project}\n{cli}"
    stem = re.sub(r"[^\w.-]", "-", cli)[:56]
    number = (counters.get(key) or _Counter()).last + 1
    while host.store.workers.named(project, f"{stem}-{number}"):
        number += 1
    counters.put(key, _Counter(last=number))
    return f"{stem}-{number}"
