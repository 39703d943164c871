"""An adapter with no process, whose turns a test plays itself."""

from types import SimpleNamespace

from cliworker.adapter.api import Adapter, Capabilities, Session
from cliworker.adapter.turn import Outcome

CONFIG = {"ask": False, "cli": {"puppet": {}}}


def install_puppet(host, play):
    """`await play(prompt, launch)` is each turn, and gives the reply. It also needs `CONFIG`."""

    class Puppet(Adapter):
        name = title = "puppet"
        capabilities = Capabilities(access=("read", "edit", "full"), steering=True)

        async def connect(self, launch):
            return _Session(launch, play)

    host.plugins.adapters["puppet"] = Puppet


def measure_nothing(host):
    """Snapshots start git, which is most of a puppet's run."""
    host.parts.workspaces.snapshot = lambda *_: SimpleNamespace(tree=None, unmeasured=())


class _Session(Session):
    def __init__(self, launch, play):
        self._launch, self._play = launch, play

    async def turn(self, prompt):
        self._launch.report.session(self._launch.session or "the-session")
        return Outcome(await self._play(prompt.text, self._launch))

    async def steer(self, prompt):
        return await self._play(prompt.text, self._launch)
