"""The providers that the account can use, and their models."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from cliworker.adapter import CliFailure, Message, Model, files
from cliworker_mimo._environment import folder
from cliworker_mimo._server import Server

_FREE_KEYS = ("anonymous", "public")


@dataclass(frozen=True)
class Offer:
    models: dict[str, Message]
    """By `provider/model`. A logged-out MiMo lists more, a free hosted one among them."""
    default: str | None
    credentials: Message

    def choose(self, wanted: str | None) -> Message:
        id = wanted or self.default
        if id is None:
            raise CliFailure("needs-login", "No provider is logged in.")
        if id not in self.models:
            known = any(it.partition("/")[0] == id.partition("/")[0] for it in self.models)
            message = f"No provider that is logged in offers {id}."
            raise CliFailure("cli-error" if known else "needs-login", message)
        return self.models[id]

    def auth(self, provider: str) -> Literal["login", "api-key"]:
        """MiMo prefers stored credentials to a variable. Its own sign-in stores a key."""
        stored = self.credentials.get(provider) or {}
        return "login" if stored.get("type") == "oauth" or account_of(stored) else "api-key"

    def listed(self) -> list[Model]:
        return [
            Model(
                id=id,
                label=model.get("name", ""),
                efforts=list(model.get("variants") or ()),
                default=id == self.default,
            )
            for id, model in self.models.items()
        ]


async def read_offer(server: Server, environment: Mapping[str, str]) -> Offer:
    listing, config = await server.get("/config/providers"), await server.get("/config")
    credentials = read_credentials(environment)
    usable = [it for it in listing["providers"] if _is_usable(it, credentials)]
    models = {
        f"{provider['id']}/{id}": model
        for provider in usable
        for id, model in provider["models"].items()
        if model["capabilities"]["toolcall"]
    }
    fallbacks = (id for id in _fallbacks(listing, config, environment) if id in models)
    return Offer(models, config.get("model") or next(fallbacks, None), credentials)


def _fallbacks(listing: Message, config: Message, environment: Mapping[str, str]) -> Iterator[str]:
    """As MiMo goes on without a configured model: recent ones, then configured providers first."""
    state = files.peek(folder(environment, "state") / "model.json")
    for it in state.get("recent", ()):
        yield f"{it.get('providerID')}/{it.get('modelID')}"
    for provider in sorted(listing["default"], key=lambda it: it not in config.get("provider", ())):
        yield f"{provider}/{listing['default'][provider]}"


def read_credentials(environment: Mapping[str, str]) -> Message:
    return files.peek(folder(environment, "data") / "auth.json")


def account_of(stored: Message) -> str | None:
    account = stored.get("accountId") or (stored.get("metadata") or {}).get("uid")
    return str(account) if account else None


def _is_usable(provider: Message, credentials: Message) -> bool:
    options = provider.get("options") or {}
    if options.get("apiKey") in _FREE_KEYS:
        return False
    has_key = provider.get("key") or options.get("apiKey") or provider["id"] in credentials
    needs_none = not provider.get("env") or options.get("baseURL") or provider["source"] != "config"
    return bool(has_key or needs_none)
