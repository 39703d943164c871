"""The keys of `[cli.api]`."""

import re
from urllib.parse import urlsplit

from pydantic import Field, field_validator

from cliworker.adapter import Options


class ApiOptions(Options):
    base_url: str | None = None
    """What comes before `/chat/completions`."""
    key_env: str | None = None
    """The name of the variable that holds the key. None for an endpoint that needs no key."""
    models: list[str] = Field(default=[])
    """Offered in place of the endpoint's own list."""
    efforts: list[str] = Field(default=["none", "minimal", "low", "medium", "high", "xhigh"])

    @field_validator("base_url")
    @classmethod
    def _check_url(cls, url: str) -> str:
        parts = urlsplit(url := url.strip())
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("give an address such as https://api.example.com/v1")
        if "@" in parts.netloc or parts.query or parts.fragment:
            raise ValueError("leave out any password or query; name the key's variable in key_env")
        return url.rstrip("/").removesuffix("/chat/completions")

    @field_validator("key_env")
    @classmethod
    def _check_variable(cls, name: str) -> str:
        # Keys have capitals and small letters; the name of a variable rarely has both.
        if not re.fullmatch(r"[A-Z_][A-Z0-9_]*|[a-z_][a-z0-9_]{0,29}", name):
            raise ValueError("give the name of a variable, such as OPENAI_API_KEY, not the key")
        return name
