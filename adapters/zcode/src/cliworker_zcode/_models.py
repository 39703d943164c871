"""Listing models and selecting one. ZCode has no flag for either."""

import json
from collections.abc import Mapping
from pathlib import Path

from cliworker.adapter import CliFailure, Launch, Message, Model, RpcError, classify, files
from cliworker_zcode._server import AppServer

_CONFIG = "ZCODE_PERSONAL_PROVIDER_CONFIG_FILE"
_BLANK: Message = {
    "providerConfigRules": {"providerRules": []},
    "modelConfigRules": {"providerModelRules": [], "manualProviderModelRules": []},
}


def model_id(reference: Message) -> str:
    return f"{reference['providerId']}/{reference['modelId']}"


def _data_folder(environment: Mapping[str, str]) -> Path:
    return files.folder(environment, "ZCODE_DATA_BASE_DIR") / ".zcode" / "v2"


async def list_models(launch: Launch) -> list[Model]:
    """Only a session's snapshot has the list, so this leaves an empty session behind."""
    server, folder = await AppServer.start(launch), str(launch.settings.directory)
    workspace = {"workspacePath": folder, "workspaceKey": folder}
    try:
        snapshot = await server.request("session/create", {"workspace": workspace, "mode": "plan"})
        await server.leave(snapshot["session"]["sessionId"])
    except RpcError as error:
        raise classify(error.message) from None
    default = _config(launch.settings.environment)["config"].get("defaultModelSelection")
    return _models(snapshot, model_id(default) if default else None)


async def select_for_new(launch: Launch) -> dict[str, str]:
    """The environment in which a new session takes the selection as its default."""
    environment = launch.settings.environment
    config = _config(environment)
    current = config["config"].get("defaultModelSelection")
    lacks_effort = launch.settings.effort is None
    models = await list_models(launch) if lacks_effort else []
    config["config"]["defaultModelSelection"] = _selection(launch, current, models)
    file = files.temporary_folder(launch) / "provider_config.json"  # It can hold keys.
    file.touch(mode=0o600)
    file.write_bytes(json.dumps(config).encode())
    return {**environment, _CONFIG: str(file)}


async def select_for_resumed(launch: Launch, session: str) -> None:
    """`--resume` ignores the default, and goes on with the session's own model."""
    server = await AppServer.start(launch)
    snapshot = await server.request("session/resume", {"sessionId": session})
    model = _selection(launch, snapshot["settings"]["model"].get("current"), _models(snapshot))
    change = {"sessionId": session, "model": model, "persistAsWorkspaceLastUsed": False}
    await server.request("session/setModel", change)
    await server.leave(session)


def _selection(launch: Launch, current: Message | None, models: list[Model]) -> Message:
    id = launch.settings.model or (model_id(current) if current else "")
    provider, _, model = id.partition("/")
    if not model:
        raise CliFailure("cli-error", "Name a model, as PROVIDER/MODEL.")
    effort = launch.settings.effort or next((m.default_effort for m in models if m.id == id), None)
    options = {"options": {"reasoningLevel": effort}} if effort else {}
    return {"providerId": provider, "modelId": model, **options}


def _models(snapshot: Message, default: str | None = None) -> list[Model]:
    return [_model(it, default) for it in snapshot["settings"]["model"]["available"]]


def _model(entry: Message, default: str | None) -> Model:
    id, reasoning = model_id(entry["ref"]), entry.get("reasoning") or {}
    return Model(
        id=id,
        label=entry.get("label") or "",
        efforts=[level["value"] for level in reasoning.get("levels") or ()],
        default_effort=reasoning.get("defaultLevel"),
        default=id == default,
    )


def _config(environment: Mapping[str, str]) -> Message:
    file = Path(environment.get(_CONFIG) or _data_folder(environment) / "provider_config.json")
    try:
        config: Message = json.loads(file.read_bytes())
    except FileNotFoundError:
        return {"schemaVersion": 1, "config": dict(_BLANK)}
    except (OSError, ValueError) as error:
        raise CliFailure("cli-error", f"Cannot read {file}: {error}.") from None
    if not isinstance(config, dict) or config.get("schemaVersion") != 1 or "config" not in config:
        raise CliFailure("protocol", f"{file} is in a format that this adapter does not know.")
    return config
