"""Which variables Codex is to pass on. It gives an MCP server only those that are named."""

import os
from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path

from cliworker.config.file import ConfigFile
from cliworker.home import Home
from cliworker.plugins import Plugins
from cliworker.service.client import WORKER_MARKER

_PROXIES = ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY")
_ALWAYS = (
    *(WORKER_MARKER, "CLIWORKER_HOME", "CODEX_HOME", "CODEX_SQLITE_HOME"),
    *_PROXIES,
    *(name.lower() for name in _PROXIES),
    *("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "GIT_SSL_CAINFO"),
    *("NODE_EXTRA_CA_CERTS", "CODEX_CA_CERTIFICATE", "PIP_CERT", "AWS_CA_BUNDLE"),
    *("VIRTUAL_ENV", "CONDA_PREFIX", "CONDA_DEFAULT_ENV", "PYTHONPATH", "PYTHONUSERBASE"),
    *("SSH_AUTH_SOCK", "SSH_AGENT_PID", "GIT_SSH", "GIT_SSH_COMMAND", "GNUPGHOME"),
    *(f"GIT_{who}_{what}" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")),
    *(f"XDG_{what}_HOME" for what in ("CONFIG", "DATA", "STATE", "CACHE")),
    *("XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS"),  # CLIs keep their logins in the keyring.
)


def forwarded(home: Home, of_providers: Iterable[str], earlier: Iterable[str]) -> list[str]:
    """Codex takes no patterns, so those stand for what is set now or was at an earlier install."""
    wanted = {*_ALWAYS, *_of_adapters(home), *of_providers}
    patterns = {name for name in wanted if "*" in name}
    seen = {*os.environ, *earlier}
    matched = {name for name in seen if any(fnmatchcase(name, each) for each in patterns)}
    return sorted(wanted - patterns | matched)


def _of_adapters(home: Home) -> list[str]:
    plugins = Plugins()
    plugins.load(ConfigFile(Path(home.config)).last_good())
    return [name for adapter in plugins.adapters.values() for name in adapter.variables]
