from dataclasses import replace

import pytest

from cliworker.adapter.acp.recipe import AcpRecipe


class Metered(AcpRecipe):
    """The scripted agent, on the account that ACCOUNT names, with the quota that a test sets."""

    name = "metered"
    capabilities = replace(AcpRecipe.capabilities, quota=True)
    reading = None

    def identity(self, environment):
        return environment.get("ACCOUNT")

    async def quota(self, launch):
        return self.reading


@pytest.fixture
def metered(desk, box):
    """Makes the desk's CLI `fake` a metered one, and gives its adapter."""
    desk.host.plugins.adapters[Metered.name] = Metered
    box.configure({"ask": False, "cli": {"fake": {"protocol": Metered.name}}})
    box.env["ACCOUNT"] = "ada@example.invalid"
    return desk.host.clis.get("fake").adapter
