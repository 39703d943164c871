"""The user's deny rules, which those of our own agent would otherwise override."""

from fnmatch import fnmatch

from cliworker.adapter import Message


def denies(rules: list[Message], request: Message) -> bool:
    """As in MiMo, the last rule that matches decides."""
    relevant = [it for it in reversed(rules) if _matches(request["permission"], it["permission"])]
    return any(_action(relevant, subject) == "deny" for subject in request["patterns"])


def _action(rules: list[Message], subject: str) -> str | None:
    return next((it["action"] for it in rules if _matches(subject, it["pattern"])), None)


def _matches(subject: str, pattern: str) -> bool:
    """`git *` also matches a bare `git`."""
    subject, pattern = subject.replace("\\", "/"), pattern.replace("\\", "/")
    literal = pattern.replace("[", "[[]")
    bare = literal.endswith(" *") and fnmatch(subject, literal[:-2])
    return bare or fnmatch(subject, literal)
