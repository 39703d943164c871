"""The selection questions. Each call asks again from the top, and saves nothing."""

from cliworker.core.access import MEANINGS, cannot_hold
from cliworker.core.catalog import checked, find_model, read_catalog
from cliworker.core.choices import Choice
from cliworker.core.requests import Start
from cliworker.core.roles import NO_ROLE, Roles
from cliworker.host import Host
from cliworker.model.account import Catalog, Model
from cliworker.model.caller import Caller
from cliworker.model.question import Answer, Field, Form, Option
from cliworker.model.selection import ACCESS_LEVELS, Access, Selection
from cliworker.runtime.clis import Cli


class Interview:
    def __init__(self, host: Host, caller: Caller, cli: Cli, request: Start) -> None:
        self._host = host
        self._caller = caller
        self._cli = cli
        self._request = request

    def keeps(self, saved: Choice) -> bool:
        options = [
            Option(value="same", label="Use the same", description=saved.describe()),
            Option(value="change", label="Choose again"),
        ]
        field = Field(id="same", label="Use the same as last time?", options=options)
        return self._ask("same", [field])["same"] == "same"

    async def choose(self, saved: Choice) -> Choice:
        """What the request says is not asked. Its role and access are for once: `saved`'s stay."""
        host, caller, cli, request = self._host, self._caller, self._cli, self._request
        name = request.model or self._pick_model(await read_catalog(host, caller, cli))
        said = await checked(host, caller, cli, Selection(model=name, effort=request.effort))
        fields = [
            self._effort_field(find_model(await read_catalog(host, caller, cli), said.model)),
            self._role_field(),
            self._access_field(),
        ]
        answer = self._ask(f"settings {said.model}", [field for field in fields if field])
        role = Roles(host.store).named_or_typed(answer["role"]) if "role" in answer else saved.role
        access = next((each for each in ACCESS_LEVELS if each == answer.get("access")), None)
        return Choice(
            model=said.model,
            effort=said.effort or answer.get("effort"),
            role=role,
            access=access or saved.access,
        )

    def _pick_model(self, catalog: Catalog) -> str | None:
        if not catalog.models:
            return None
        options = [
            Option(value=model.id, label=model.id, description=model.label)
            for model in sorted(catalog.models, key=lambda model: not model.default)
        ]
        return self._ask("model", [Field(id="model", label="Model", options=options)])["model"]

    def _effort_field(self, model: Model | None) -> Field | None:
        if self._request.effort or not (model and model.efforts):
            return None
        efforts = sorted(model.efforts, key=lambda effort: effort != model.default_effort)
        options = [Option(value=effort, label=effort) for effort in efforts]
        return Field(id="effort", label="Effort", options=options)

    def _role_field(self) -> Field | None:
        if self._request.role:
            return None
        roles = Roles(self._host.store).all()
        options = [Option(value=NO_ROLE, label="No role")]
        options += (Option(value=k, label=k, description=role.summary) for k, role in roles.items())
        return Field(id="role", label="Role", options=options, takes_text=True)

    def _access_field(self) -> Field | None:
        configured = self._host.config.current().for_project(self._caller.project).default_access
        if self._request.access or self._caller.read_only or configured:
            return None
        offered = self._cli.adapter.capabilities.access
        order: list[Access] = ["edit", "read", "full"]
        levels = [level for level in order if level in offered]
        options = [Option(value=each, label=each, description=MEANINGS[each]) for each in levels]
        label = "Access" if "edit" in offered else f"Access. {cannot_hold(self._cli, 'edit')}"
        return Field(id="access", label=label, options=options)

    def _ask(self, topic: str, fields: list[Field]) -> Answer:
        if not fields:
            return {}
        title = f"How should {self._cli.title} work in {self._caller.project.name}?"
        form = Form(kind="selection", title=title, fields=fields)
        return self._host.questions.require(self._caller, f"{self._cli.name} {topic}", form)
