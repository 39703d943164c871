import sys
import textwrap

import pytest
from tests.desk import Desk

from cliworker import Refused, open_host

pytestmark = pytest.mark.anyio

ADAPTER = """
from cliworker.adapter import *

class Echo(Session):
    async def turn(self, prompt):
        return Outcome(reply=prompt.text)

class Toy(Adapter):
    api_version = {version}
    name = title = "toy"
    aliases = ("plaything",)

    async def connect(self, launch):
        launch.report.session("one")
        return Echo()

@hookimpl
def register_adapters():
    return [Toy]
"""


@pytest.fixture
def install(box, monkeypatch):
    """Install a plugin named `toy`, and open a host."""

    def install(source):
        (box.tmp / "toy_plugin.py").write_text(
            "from cliworker import *\n" + textwrap.dedent(source)
        )
        (info := box.tmp / "toy-1.dist-info").mkdir()
        (info / "METADATA").write_text("Name: toy\nVersion: 1\n")
        (info / "entry_points.txt").write_text("[cliworker]\ntoy = toy_plugin\n")
        monkeypatch.syspath_prepend(box.tmp)
        return open_host(box.cliworker_home)

    yield install
    sys.modules.pop("toy_plugin", None)


async def test_hook_register_adapters(box, install):
    box.configure({"cli": {"second": {"adapter": "toy"}}})
    async with install(ADAPTER.format(version=1)) as host:
        desk = Desk(host, box)
        for cli in ("toy", "second"):
            assert (await desk.run("hello", cli=cli, access="full"))["reply"] == "hello"
        assert (await desk.call("route", text="ask plaything to fix it"))["clis"] == ["toy"]


async def test_hook_register_tools(box, install):
    source = """
        async def double(host, caller, arguments):
            return f"{caller.actor} {1 / arguments['n']}"

        @hookimpl
        def register_tools():
            return [Tool("invert", "", {"properties": {"n": {"type": "integer"}}}, double)]
    """
    async with install(source) as host:
        caller = Desk(host, box).caller()
        replies = [await host.call_tool(caller, "invert", {"n": n}) for n in (2, "2", 0)]
    assert [reply.is_error for reply in replies] == [False, True, True]
    assert replies[0].text == "model 0.5"
    assert "not of type 'integer'" in replies[1].text


async def test_hook_pre_step(box, install):
    async with install("@hookimpl\nasync def pre_step(message): return [message.upper()]") as host:
        assert await host.pre_step(Desk(host, box).caller(), "hello") == ["HELLO"]


async def test_hook_sidebar_slot(box, install):
    (module := box.tmp / "toy.js").write_text("export function mount() {}")
    source = """
        import pathlib

        @hookimpl
        def sidebar_slot():
            return [Panel("toy", "Toy", pathlib.Path(__file__).with_name("toy.js"))]
    """
    async with install(source) as host:
        caller = Desk(host, box).caller()
        assert "Toy" in [panel.title for panel in await host.panels(caller)]
        assert await host.panel_module(caller, "toy") == module.read_text()


async def test_hook_gateway_methods(box, install):
    source = """
        async def count(host, caller, to: int):
            for number in range(to):
                yield number

        @hookimpl
        def gateway_methods():
            return [Method("toy.count", count)]
    """
    async with install(source) as host:
        desk = Desk(host, box)
        assert [n async for n in host.stream(desk.caller(), "toy.count", {"to": 2})] == [0, 1]
        with pytest.raises(Refused, match="to: Field required"):
            await anext(host.stream(desk.caller(), "toy.count"))
        with pytest.raises(Refused, match="Only a person"):
            await anext(host.stream(desk.caller(actor="model"), "toy.count", {"to": 2}))
        assert (await host.call_tool(desk.caller(), "toy.count", {"to": 2})).is_error


@pytest.mark.parametrize(
    ("source", "problem"),
    [
        ("import no_such_module", "failed to load: ModuleNotFoundError"),
        ("raise SystemExit(3)", "failed to load"),
        ("@hookimpl\ndef register_tool(): pass", "unknown hook 'register_tool'"),
        (ADAPTER.format(version=99), "needs adapter API version 99"),
        ("@hookimpl\ndef register_tools(): 1 / 0", "failed in register_tools"),
        ("@hookimpl\ndef pre_step(): 1 / 0", "failed in pre_step"),
        (
            "@hookimpl\ndef register_tools(): return [Tool('cliworker_start', '', {}, None)]",
            "so does another",
        ),
    ],
)
async def test_a_faulty_plugin_is_named_by_doctor_and_stops_nothing(box, install, source, problem):
    async with install(source) as host:
        desk = Desk(host, box)
        assert await host.pre_step(desk.caller(), "use fake to fix it")
        assert not (await desk.tool("start", desk.caller(), cli="fake", prompt="hi")).is_error
        [named] = (await desk.call("clis.doctor", clis=["fake"]))["plugins"]
    assert (named["plugin"], problem in named["message"]) == ("toy", True)


async def test_a_disabled_adapter_is_not_imported_until_it_is_enabled(box, install):
    box.configure({"cli": {"toy": {"enabled": False}}})
    async with install(ADAPTER.format(version=1)) as host:
        desk = Desk(host, box)
        assert (await desk.call("clis.doctor", clis=["toy"]))["clis"][0]["state"] == "disabled"
        assert "toy_plugin" not in sys.modules
        await desk.call("config.set", key=["cli", "toy", "enabled"], value=True)
        assert (await desk.run("hello", cli="toy", access="full"))["state"] == "completed"
