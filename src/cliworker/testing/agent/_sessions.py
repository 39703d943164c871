"""Sessions and the prompt log, as files of JSON lines under the home folder."""

from __future__ import annotations

import json
import os

from cliworker.testing.agent._wire import RpcError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cliworker.testing.agent._script import File, Json

EFFORTS = {"small": ["low", "high"], "large": ["low", "medium", "high"]}


class Session:
    def __init__(self, id: str, cwd: str) -> None:
        self.id = id
        self.cwd = cwd
        self.model = "small"
        self.effort = "low"
        self.messages: list[Json] = []

    @classmethod
    def create(cls, cwd: str, like: Session | None = None) -> Session:
        session = cls(os.urandom(16).hex(), cwd)
        os.makedirs(_path("sessions"), exist_ok=True)
        for record in _read(_path("sessions", like.id)) if like else []:
            session.remember(**record)
        session.remember(cwd=cwd)
        return session

    @classmethod
    def load(cls, id: str) -> Session:
        records = _read(_path("sessions", id)) if id.isalnum() else []
        if not records:
            raise RpcError(-32002, f"Session not found: {id}")
        session = cls(id, cwd="")
        for record in records:
            session._apply(record)
        return session

    @classmethod
    def all(cls) -> list[Session]:
        os.makedirs(_path("sessions"), exist_ok=True)
        return [cls.load(id) for id in sorted(os.listdir(_path("sessions")))]

    @property
    def history(self) -> list[str]:
        return [message["text"] for message in self.messages if message["role"] == "user"]

    def remember(self, **record: str) -> None:
        """Store a message (`role` and `text`) or settings."""
        self._apply(record)
        if self.id:
            _append(_path("sessions", self.id), record)

    def take_prompt(self, text: str) -> None:
        _append(_path("prompts"), {"text": text})
        self.remember(role="user", text=text)

    def choose(self, option: str, value: str) -> None:
        if value not in self._choices().get(option, []):
            raise RpcError(-32602, f"Invalid value for {option}: {value}")
        self.remember(**{option: value})
        if self.effort not in EFFORTS[self.model]:
            self.remember(effort="low")

    def options(self) -> list[Json]:
        return [
            {
                "id": option,
                "name": option.title(),
                "category": "model" if option == "model" else "thought_level",
                "type": "select",
                "currentValue": getattr(self, option),
                "options": [{"value": value, "name": value.title()} for value in values],
            }
            for option, values in self._choices().items()
        ]

    def _choices(self) -> dict[str, list[str]]:
        return {"model": list(EFFORTS), "effort": EFFORTS[self.model]}

    def _apply(self, record: Json) -> None:
        if "role" in record:
            self.messages.append(record)
        else:
            vars(self).update(record)


def prompts(home: File) -> list[str]:
    """Every prompt that an agent with this home was given, in order, logged before it played."""
    return [record["text"] for record in _read(_path("prompts", home=home))]


def forget_sessions(home: File) -> None:
    """Lose every stored session, as a CLI does when its data is cleared."""
    import shutil

    shutil.rmtree(_path("sessions", home=home))


def _path(*parts: str, home: File = "~") -> str:
    return os.path.join(os.path.expanduser(home), ".scripted-agent", *parts)


def _append(path: str, record: Json) -> None:
    # One unbuffered write, so that agents running side by side never mix their lines.
    with open(path, "ab", buffering=0) as file:
        file.write(json.dumps(record).encode() + b"\n")


def _read(path: str) -> list[Json]:
    if not os.path.exists(path):
        return []
    with open(path, "rb") as file:
        return [json.loads(line) for line in file if line.endswith(b"\n")]
