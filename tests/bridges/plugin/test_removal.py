import shutil
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from tests.bridges.plugin.stage import check

pytestmark = pytest.mark.matrix


def test_both_harnesses_start_once_the_package_and_then_its_interpreter_are_gone(harnesses):
    box, model = harnesses["claude"].box, harnesses["claude"].model
    venv.create(folder := box.root / "my venv", symlinks=sys.platform != "win32")
    paths = sysconfig.get_paths("venv", {"base": folder})
    package = Path(paths["purelib"], "cliworker.pth")
    package.write_text(f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})\n")
    for name in harnesses:
        python = shutil.which("python", path=paths["scripts"])
        assert box.run(python, "-m", "cliworker", "install", name).returncode == 0
        assert check(box, name)["state"] == "stale"

    def routes(stage):
        for name, harness in harnesses.items():
            harness.say(message := f"Use fake to fix it, {name} {stage}")
            yield "asks to delegate" in model.wait_for(message).text
            harness.chat = None

    assert list(routes("installed")) == [True, True]
    package.unlink()
    assert list(routes("removed")) == [False, False]
    assert "Connected" in box.run("claude", "mcp", "list").stdout
    shutil.rmtree(folder)
    assert list(routes("without Python")) == [False, False]
    assert [check(box, name)["state"] for name in harnesses] == ["broken", "broken"]
