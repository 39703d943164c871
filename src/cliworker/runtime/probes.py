"""Asking a CLI about itself: its models, its account, its sessions."""

import hashlib
import os
import tempfile
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TypeVar

import anyio

from cliworker.adapter.failure import CliFailure
from cliworker.adapter.launch import Launch, Settings
from cliworker.model.account import Catalog
from cliworker.model.base import Data
from cliworker.model.caller import Caller
from cliworker.runtime.clis import Cli
from cliworker.runtime.parts import Parts
from cliworker.runtime.secrets import Redactor

T = TypeVar("T")

_PROBE_SECONDS = 60
_CATALOG_SECONDS = 24 * 60 * 60


class _CachedCatalog(Data):
    source: str
    at: float
    catalog: Catalog


class Probes:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._catalogs = parts.store.records("catalog", _CachedCatalog)
        self._reading: dict[str, anyio.Lock] = {}

    async def ask(
        self,
        cli: Cli,
        caller: Caller,
        question: Callable[[Launch], Awaitable[T]],
        *,
        directory: Path | None = None,
        session: str | None = None,
    ) -> T:
        """Raises only `CliFailure`. By default it runs in an empty folder, out of any project."""
        environment = cli.environment(caller)
        command = cli.command(environment)
        trusted = self._parts.config.last_good().for_project(caller.project).trusted
        prefix = self._parts.temporary_prefix
        with tempfile.TemporaryDirectory(prefix=prefix, ignore_cleanup_errors=True) as root:
            (empty := Path(root).resolve() / "empty").mkdir()
            settings = Settings(
                command=command,
                directory=directory or empty,
                environment=environment | {"PWD": str(directory or empty)},
                scratch=Path(root, "scratch"),
                temporary_prefix=prefix,
                access=cli.adapter.capabilities.access[0],
                trusted=bool(directory and trusted),
            )
            launch = Launch(settings, self._parts.trees, self._parts.tasks, session=session)
            try:
                with anyio.fail_after(_PROBE_SECONDS), launch.guard():
                    return await question(launch)
            except Exception as error:
                failure = _as_failure(error, cli)
                failure.message = Redactor(environment)(failure.message)
                raise failure from None
            finally:
                await launch.close()

    async def catalog(self, cli: Cli, caller: Caller, *, newer_than: float = 0) -> Catalog:
        """Cached by binary, account and config, for a day at most."""
        source = _catalog_source(cli, caller)
        newer_than = max(newer_than, time.time() - _CATALOG_SECONDS)
        async with self._reading.setdefault(cli.name, anyio.Lock(fast_acquire=True)):
            cached = self._catalogs.get(cli.name)
            if cached is None or cached.source != source or cached.at < newer_than:
                catalog = await self.ask(cli, caller, cli.adapter.catalog)
                cached = _CachedCatalog(source=source, at=time.time(), catalog=catalog)
                self._catalogs.put(cli.name, cached)
        return cached.catalog

    def forget_catalog(self, cli: str) -> None:
        self._catalogs.delete(cli)


def _catalog_source(cli: Cli, caller: Caller) -> str:
    environment = cli.environment(caller)
    files = [(part, os.stat(part)) for part in cli.command(environment) if os.path.isfile(part)]
    facts = (
        [(path, stat.st_size, stat.st_mtime_ns) for path, stat in files],
        cli.account(environment),
        cli.config.model_dump_json(),
        cli.adapter.options.model_dump_json(),
    )
    return hashlib.sha256(ascii(facts).encode()).hexdigest()


def _as_failure(error: Exception, cli: Cli) -> CliFailure:
    if isinstance(error, CliFailure):
        return error
    if isinstance(error, TimeoutError):
        return CliFailure("stalled", f"{cli.title} did not answer within {_PROBE_SECONDS} s.")
    return CliFailure("protocol", f"{cli.title} gave an answer that we cannot follow: {error!r}.")
