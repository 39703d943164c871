"""An endpoint in place of a program."""

from urllib.parse import urlsplit

from anyio import to_thread

from cliworker.adapter import (
    Account,
    Adapter,
    Capabilities,
    Catalog,
    CliFailure,
    Launch,
    Model,
    Session,
)
from cliworker_api._conversation import Conversation
from cliworker_api._endpoint import Endpoint
from cliworker_api._options import ApiOptions
from cliworker_api._session import ApiSession


class Api(Adapter):
    api_version = 1
    name = "api"
    title = "OpenAI-compatible API"
    options_type = ApiOptions
    # With no tools it can change nothing, so every level holds.
    capabilities = Capabilities(
        access=("read", "edit", "full"),
        skips_project_config=True,
        images=True,
        efforts=True,
        usage=True,
        fork=True,
    )
    options: ApiOptions

    def __init__(self, options: ApiOptions) -> None:
        super().__init__(options)
        self.variables = (options.key_env,) if options.key_env else ()

    async def connect(self, launch: Launch) -> Session:
        endpoint = self._endpoint(launch)
        model = launch.settings.model or await self._only_model(endpoint)
        return ApiSession(launch, endpoint, await to_thread.run_sync(_open, launch), model)

    async def catalog(self, launch: Launch) -> Catalog:
        ids = self.options.models or await self._endpoint(launch).models()
        models = [Model(id=id, efforts=self.options.efforts, default=len(ids) == 1) for id in ids]
        return Catalog(models=models, scope="cli" if self.options.models else "account")

    async def account(self, launch: Launch) -> Account:
        endpoint = self._endpoint(launch)
        # Without a list of models, only a paid request would show whether the key is good.
        return Account(
            logged_in=True if await endpoint.models() else None,
            method="api-key" if endpoint.key else None,
            label=urlsplit(endpoint.url).netloc,
        )

    def _endpoint(self, launch: Launch) -> Endpoint:
        return Endpoint(self.options, launch.settings.environment)

    async def _only_model(self, endpoint: Endpoint) -> str:
        ids = self.options.models or await endpoint.models()
        if len(ids) == 1:
            return ids[0]
        advice = "Give --model, or set model beside base_url in the config."
        raise CliFailure("cli-error", f"{endpoint.url} has no default model. {advice}")


def _open(launch: Launch) -> Conversation:
    scratch = launch.settings.scratch
    if launch.session is None:
        return Conversation.begin(scratch)
    conversation = Conversation.resume(scratch, launch.session)
    return conversation.fork(scratch) if launch.fork else conversation
