"""Pointing a real Codex at the scripted model."""

from collections.abc import Mapping
from pathlib import Path

from cliworker.testing.files import save

# Each would reach for Codex's own servers, or send what the scripted model cannot read.
_FEATURES = {"plugins": False, "apps": False, "enable_request_compression": False}


def configure_codex(
    home: Path,
    url: str,
    *,
    provider: Mapping[str, object] = {},
    features: Mapping[str, bool] = {},
    **settings: object,
) -> Path:
    """Write the config.toml under `home`. Other arguments add to it; None leaves a setting out."""
    config = {
        "model": "gpt-5.5",
        "model_provider": "scripted",
        "model_providers": {"scripted": {"name": "scripted", "base_url": f"{url}/v1", **provider}},
        "analytics": {"enabled": False},
        "features": {**_FEATURES, **features},
        **settings,
    }
    given = {key: value for key, value in config.items() if value is not None}
    return save(home / ".codex" / "config.toml", given)
