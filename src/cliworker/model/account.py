"""What a CLI says about itself and the account that it runs on."""

from typing import Literal

from cliworker.model.base import Data
from cliworker.model.run import Auth


class Model(Data):
    id: str
    label: str = ""
    aliases: list[str] = []
    efforts: list[str] = []
    default_effort: str | None = None
    speeds: list[str] = []
    default: bool = False


class Catalog(Data):
    """An empty list means that the CLI cannot list its models, so any name is passed on."""

    models: list[Model] = []
    scope: Literal["account", "cli"] = "cli"
    """`account`: only what this account may use. `cli`: whatever the CLI knows of."""


class Account(Data):
    """Unknown stays null. `label` is an address or a plan, never a key."""

    logged_in: bool | None = None
    method: Auth | None = None
    label: str | None = None


class Window(Data):
    name: str
    used_percent: float
    resets_at: float | None = None


class Quota(Data):
    windows: list[Window] = []
    credits: float | None = None
    """The balance of paid credits."""
    on_credits: bool = False
    """The plan is used up, and the next run would be paid for."""


class NativeSession(Data):
    """A session that the CLI keeps, whoever began it."""

    id: str
    title: str = ""
    updated_at: float | None = None
