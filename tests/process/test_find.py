import sys

import pytest

from cliworker.process import find
from cliworker.process.find import ProgramMissing, find_program

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX file modes")

# The lines that matter of each kind of shim.
NPM = r"""IF EXIST "%dp0%\node.exe" (
  SET "_prog=%dp0%\node.exe"
) ELSE (
  SET "_prog=node"
)
endLocal & goto #_undefined_# 2>NUL || title %COMSPEC% & "%_prog%" -x "%dp0%\lib\tool.js" %*
"""
PNPM = r"""@IF EXIST "%~dp0\node.exe" (
  "%~dp0\node.exe" -x "%~dp0\lib\tool.js" %*
) ELSE (
  node -x "%~dp0\..\Program Files\lib\tool.js" %*
)
"""
NATIVE = r'"%dp0%\lib\tool.exe"   %*'


@pytest.fixture
def put(tmp_path):
    def put(name, text="", mode=0o755):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, newline="\r\n")
        path.chmod(mode)
        return str(path)

    return put


@pytest.fixture
def windows(monkeypatch, tmp_path):
    monkeypatch.setattr(find, "WINDOWS", True)
    return {"Path": f'.;"{tmp_path / "Program Files"}";{tmp_path / "node"}'}


def look(env, configured=None, folders=(), **options):
    return find_program(configured=configured, names=["tool"], folders=folders, env=env, **options)


@posix_only
def test_config_comes_before_path_before_the_usual_folders(put, tmp_path):
    configured, on_path, usual = put("own/tool"), put("bin/tool"), put(".tool/tool")
    env = {"HOME": str(tmp_path), "PATH": str(tmp_path / "bin")}
    assert look(env, ["~/own/tool", "acp"], ["~/.tool"]) == [configured, "acp"]
    assert look(env, ["tool"]) == look(env, None, ["~/.tool"]) == [on_path]
    assert look(env, None, ["${HOME}/.tool"], accept=lambda p: str(p) != on_path) == [usual]


@posix_only
def test_neither_the_project_nor_our_own_environment_supplies_it(put, tmp_path, monkeypatch):
    put("tool"), put("bin/tool")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ProgramMissing, match="tool was not found on PATH"):
        look({"PATH": ":.:bin"}, folders=["~", "$HOME/bin", "bin", f"$UNSET{tmp_path}"])


@posix_only
@pytest.mark.parametrize(
    ("configured", "cause"),
    [
        ("~/absent", "does not exist"),
        ("~/plain", "is not executable"),
        ("~/bin", "is a folder"),
        ("./tool", "is not a full path"),
        ("other", "is not on PATH"),
    ],
)
def test_a_broken_configured_program_is_never_replaced(put, tmp_path, configured, cause):
    put("bin/tool"), put("plain", mode=0o644)
    with pytest.raises(ProgramMissing, match=cause):
        look({"HOME": str(tmp_path), "PATH": str(tmp_path / "bin")}, [configured])


@pytest.mark.parametrize("text", [NPM, PNPM], ids=["npm", "pnpm"])
def test_a_windows_shim_becomes_node_and_its_script(put, windows, text):
    put("Program Files/tool", "#!/bin/sh")
    shim, script = put("Program Files/tool.cmd", text), put("Program Files/lib/tool.js")
    with pytest.raises(ProgramMissing, match="needs node"):
        look(windows)
    node = put("node/node.exe")
    assert look(windows) == [node, "-x", script]
    beside = put("Program Files/node.exe")
    assert look(windows, [shim, "acp"]) == [beside, "-x", script, "acp"]


def test_a_windows_shim_for_a_binary_becomes_that_binary(put, windows):
    put("Program Files/tool.cmd", NATIVE)
    binary = put("Program Files/lib/tool.exe")
    assert look(windows) == [binary]


@pytest.mark.parametrize("text", ["echo %*", NATIVE])
def test_any_other_batch_file_is_refused(put, windows, text):
    put("Program Files/tool.cmd", text)
    with pytest.raises(ProgramMissing, match="leads to no program"):
        look(windows)
