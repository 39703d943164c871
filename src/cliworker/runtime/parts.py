"""The long-lived parts that every run shares."""

import hashlib
import os
from pathlib import Path

from cliworker.config.file import ConfigFile
from cliworker.plugins import Plugins
from cliworker.runtime.clis import Clis
from cliworker.runtime.connections import WarmPool
from cliworker.runtime.inbox import Inbox
from cliworker.runtime.questions import Questions
from cliworker.runtime.quotas import Quotas
from cliworker.runtime.scheduler import Scheduler
from cliworker.runtime.signals import Signals
from cliworker.runtime.tasks import Tasks
from cliworker.runtime.trees import TreeLedger
from cliworker.runtime.writer import Writer
from cliworker.store.api import Store
from cliworker.workspace.api import Workspaces


class Parts:
    def __init__(
        self, state: Path, config: ConfigFile, store: Store, plugins: Plugins, tasks: Tasks
    ) -> None:
        self.state = state
        digest = hashlib.sha256(os.fsencode(state.resolve())).hexdigest()
        self.temporary_prefix = f"cliworker-{digest[:12]}-"
        self.config = config
        self.store = store
        self.tasks = tasks
        self.writer = Writer()
        self.signals = Signals()
        self.clis = Clis(config, plugins)
        self.scheduler = Scheduler(lambda: config.last_good().max_running)
        self.trees = TreeLedger(store, self.scheduler, tasks)
        self.warm = WarmPool(config, self.signals, tasks)
        self.questions = Questions(store, self.signals)
        self.inbox = Inbox(store, self.signals, self.writer, tasks)
        self.quotas = Quotas(store)
        self.workspaces = Workspaces(state / "workspaces", state)

    def scratch(self, worker: int) -> Path:
        return self.state / "workers" / str(worker)
