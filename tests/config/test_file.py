import pytest

from cliworker import Refused
from cliworker.config.file import ConfigFile
from cliworker.testing import agent
from cliworker.testing.agent import say, script, wait_for_file


@pytest.fixture
def file(tmp_path):
    return ConfigFile(tmp_path / "config.toml")


def test_it_reads_as_windows_saves_it(file):
    file.path.write_bytes("# 配置\r\nmax_running = 2\r\n".encode("utf-8-sig"))
    assert file.current().max_running == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("ask = false".encode("utf-16"), "line 1: this is not UTF-8"),
        ("ask = false\n# é".encode("cp1252"), "line 2: this is not UTF-8"),
        (
            b"ask = false\nmax_runing = 2",
            "line 2: max_runing: unknown key. Did you mean max_running",
        ),
        (b"default_access = 'read'", r"It belongs under project\.\*"),
        (b'[project."/a"]\nmax_running = 2', "line 2: .*It belongs at the top level"),
        (b"max_running = 0", "line 1: max_running: .*greater than 0"),
        (b'[project."/a"]\n[project."/b"]\n\nTrusted = true', "line 4: .*Did you mean trusted"),
        (b"[project.shop]", "by its full path"),
        (b'[cli.x]\ncommand = ["C:\\Users\\x"]', "line 2.*single quotes"),
    ],
)
def test_a_mistake_is_named_by_file_line_and_cause(file, content, message):
    file.path.write_bytes(content)
    with pytest.raises(Refused, match=f"config.toml.*{message}"):
        file.current()


def test_editing_keeps_comments_and_a_symlink(file, tmp_path):
    (real := tmp_path / "dotfile").write_text(
        "# mine\nask = false # why\ncli.x = { model = 'a' }\n"
    )
    file.path.symlink_to(real)
    file.set(["cli", "x", "env", "A"], "1")
    file.set_for_project(tmp_path, "allow", ["pytest"])
    assert real.read_text().startswith("# mine\nask = false # why\n")
    assert file.current().cli["x"] == {"model": "a", "env": {"A": "1"}}
    assert file.current().for_project(tmp_path).allow == ["pytest"]
    with pytest.raises(Refused):
        file.set(["max_running"], "many")
    assert file.current().max_running == 4


def test_a_project_is_found_however_its_path_is_spelled(file, tmp_path):
    (tmp_path / "link").symlink_to(tmp_path)
    file.path.write_text(f"[project.'{tmp_path / 'link'}/']\nnetwork = true\n")
    file.set_for_project(tmp_path.resolve(), "trusted", True)
    [table] = file.current().project.values()
    assert (table.network, table.trusted) == (True, True)


@pytest.mark.anyio
async def test_a_broken_config_refuses_new_work_and_running_workers_go_on(desk):
    gate = desk.box.tmp / "gate"
    worker = await desk.start(script(wait_for_file(gate), say("Done.")))
    desk.host.config.path.write_text("[broken")
    with pytest.raises(Refused, match="not valid TOML"):
        await desk.start("hello")
    gate.touch()
    assert (await desk.result(worker))["state"] == "completed"


@pytest.mark.anyio
@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"protocol": "apc", "command": ["x"]}, "cli.bad.protocol: .*Did you mean acp"),
        ({"protocol": "acp"}, "cli.bad.command: a recipe needs"),
        ({"protocol": "acp", "command": "x"}, "cli.bad.command: .*valid list"),
        ({"protocol": "acp", "command": ["x"], "acess": {}}, "Did you mean access"),
        ({"adapter": "nothing"}, "no adapter named 'nothing'"),
    ],
)
async def test_a_wrong_table_harms_no_other(desk, table, message):
    desk.box.configure({"cli": {"bad": table}})
    with pytest.raises(Refused, match=message):
        await desk.start("hello", cli="bad")
    assert (await desk.run("hello"))["state"] == "completed"


@pytest.mark.anyio
async def test_disabling_is_refused_while_running_and_keeps_history(desk):
    disable = {"key": ["cli", "fake", "enabled"], "value": False}
    worker = await desk.start(script(agent.stall()))
    with pytest.raises(Refused, match="fake is running: fake-1"):
        await desk.call("config.set", **disable)
    await desk.call("runs.stop", worker=worker)
    await desk.call("config.set", **disable)
    with pytest.raises(Refused, match="is disabled"):
        await desk.send(worker, "again")
    assert (await desk.events(worker))[-1]["kind"] == "end"
    await desk.call("config.set", **{**disable, "value": True})
    assert (await desk.followup(worker, "again"))["state"] == "completed"


@pytest.mark.anyio
async def test_showing_the_config_shows_no_key(desk):
    desk.box.configure({"cli": {"fake": {"env": {"A_KEY": "sk-dummy-123456", "A_HOME": "/a"}}}})
    shown = (await desk.call("config.show"))["config"]["cli"]["fake"]["env"]
    assert shown == {"A_KEY": "[redacted]", "A_HOME": "/a"}
