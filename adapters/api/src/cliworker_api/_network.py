"""An HTTP client that goes by the caller's proxy and CA variables, not by the service's."""

import ssl
from collections.abc import Mapping
from urllib import request
from urllib.parse import urlsplit

import httpx

from cliworker.adapter import CliFailure

_CONNECT_SECONDS = 15


def client_for(url: str, environment: Mapping[str, str]) -> httpx.AsyncClient:
    """It follows no redirect, so the key reaches no other address."""
    try:
        return httpx.AsyncClient(
            proxy=_proxy(url, environment),
            verify=_authorities(environment) if url.lower().startswith("https:") else False,
            # A model may think for minutes; the runtime has the limits on silence.
            timeout=httpx.Timeout(None, connect=_CONNECT_SECONDS),
            trust_env=False,
        )
    except (ImportError, ValueError, httpx.InvalidURL) as error:
        raise CliFailure("cli-error", f"The proxy variables cannot be used: {error}") from None


def _proxy(url: str, environment: Mapping[str, str]) -> str | None:
    def variable(kind: str) -> str:
        return environment.get(f"{kind}_proxy") or environment.get(f"{kind.upper()}_PROXY", "")

    parts = urlsplit(url)
    proxy = variable(parts.scheme) or variable("all")
    if not proxy or request.proxy_bypass_environment(parts.netloc, {"no": variable("no")}):  # type: ignore[attr-defined]
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def _authorities(environment: Mapping[str, str]) -> ssl.SSLContext | bool:
    file, folder = environment.get("SSL_CERT_FILE"), environment.get("SSL_CERT_DIR")
    if not (file or folder):
        return True
    try:
        return ssl.create_default_context(cafile=file or None, capath=folder or None)
    except OSError as error:
        raise CliFailure("cli-error", f"Cannot read SSL_CERT_FILE ({file}): {error}.") from None
