"""MiMo's declarations, and what it says of its account and sessions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from cliworker.adapter import (
    Account,
    Adapter,
    Capabilities,
    Catalog,
    Launch,
    Message,
    NativeSession,
    Program,
    Said,
    Session,
)
from cliworker.adapter.history import History
from cliworker_mimo._environment import environment
from cliworker_mimo._models import Offer, account_of, read_credentials, read_offer
from cliworker_mimo._server import Server
from cliworker_mimo._session import MimoSession, find_session
from cliworker_mimo._tools import step_of
from cliworker_mimo._turn import is_main

_ALL = str(2**31 - 1)
"""The list of sessions has no pages, and by default stops at 100."""


class Mimo(Adapter):
    api_version = 1
    name = "mimo"
    title = "MiMo Code"
    program = Program(
        names=("mimo",),
        folders=("~/.mimocode/bin",),
        install="npm install -g @mimo-ai/cli",
        tested=("0.1.15",),
        login=("auth", "login"),
        logout=("auth", "logout"),
        open=("--session", "{session}"),
    )
    capabilities = Capabilities(
        access=("read", "edit", "full"),
        skips_project_config=True,
        approvals=True,
        steering=True,
        images=True,
        efforts=True,
        usage=True,
        context=True,
        adopt=True,
        fork=True,
    )
    variables = (
        *(f"{it}_API_KEY" for it in ("XIAOMI", "ANTHROPIC", "DEEPSEEK", "OPENAI")),
        *("MIMOCODE_HOME", "MIMOCODE_*"),
    )
    project_files = (".mimocode", "mimocode.json", "mimocode.jsonc", ".claude.json")

    async def connect(self, launch: Launch) -> Session:
        session = MimoSession(launch)
        await session.start()
        return session

    async def catalog(self, launch: Launch) -> Catalog:
        return Catalog(models=(await _offer(launch)).listed(), scope="account")

    async def account(self, launch: Launch) -> Account:
        offer = await _offer(launch)
        providers = sorted({model["providerID"] for model in offer.models.values()})
        if not providers:
            return Account(logged_in=False)
        signed_in = any(offer.auth(provider) == "login" for provider in providers)
        label = ", ".join(providers)
        return Account(logged_in=True, method="login" if signed_in else "api-key", label=label)

    def identity(self, environment: Mapping[str, str]) -> str | None:
        accounts = {name: account_of(it) for name, it in read_credentials(environment).items()}
        return "\n".join(f"{name}:{id}" for name, id in accounts.items() if id) or None

    async def sessions(self, launch: Launch) -> Sequence[NativeSession]:
        server, directory = await _look(launch), str(launch.settings.directory)
        listed = await server.get("/session", directory=directory, roots="true", limit=_ALL)
        return [
            NativeSession(id=it["id"], title=it["title"], updated_at=it["time"]["updated"] / 1000)
            for it in listed
        ]

    async def history(self, launch: Launch) -> Sequence[Said]:
        server, history = await _look(launch), History()
        session = await find_session(server, launch.session or "")
        for message in await server.get(f"/session/{session['id']}/message"):
            if is_main(message["info"], "user", "assistant"):
                for said in _said(message):
                    history.add(said)
        return history.entries


async def _look(launch: Launch) -> Server:
    server = Server(launch)
    await server.start(environment(replace(launch.settings, access="read", trusted=False)))
    return server


async def _offer(launch: Launch) -> Offer:
    return await read_offer(await _look(launch), launch.settings.environment)


def _said(message: Message) -> Iterator[Said]:
    for part in message["parts"]:
        if part["type"] == "text" and not part.get("synthetic"):
            yield Said("prompt" if message["info"]["role"] == "user" else "text", part["text"])
        elif part["type"] == "tool":
            yield Said("step", step=step_of(part))
