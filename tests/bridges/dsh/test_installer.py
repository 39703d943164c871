import sys

import pytest
import yaml

from cliworker import Refused
from cliworker.bridges.dsh import installer
from cliworker.home import Home

THEIRS = "# Mine.\n- id: other  # why\n  config: !!js process.env.X\n"


@pytest.fixture
def home(tmp_path):
    return Home.at(str(tmp_path / "cliworker"))


@pytest.fixture
def patch(tmp_path, monkeypatch):
    monkeypatch.setenv("DSH_HOME", str(tmp_path / "dsh"))
    (tmp_path / "dsh").mkdir()
    return tmp_path / "dsh" / "cordis.patch.yml"


def test_the_row_records_the_interpreter_and_the_home(home, patch):
    assert installer.check(home).state == "not-installed"
    installer.install(home)
    [[row]] = [each["insert"] for each in yaml.safe_load(patch.read_text())]
    assert row["name"] == str(patch.with_name("cliworker-bridge") / "index.js")
    assert (row["config"]["start"][0], row["config"]["state"]) == (sys.executable, home.state)
    assert installer.check(home).state == "ok"
    assert installer.uninstall(home)
    assert not list(patch.parent.iterdir())
    assert not installer.uninstall(home)


def test_the_persons_rows_stay(home, patch):
    patch.write_text(THEIRS)
    installer.install(home)
    once = patch.read_text()
    installer.install(home)
    assert patch.read_text() == once
    assert once.startswith(THEIRS)
    installer.uninstall(home)
    assert patch.read_text() == THEIRS


@pytest.mark.skipif(sys.platform == "win32", reason="needs symlinks and file modes")
def test_a_linked_file_keeps_its_link_and_its_mode(home, patch, tmp_path):
    real = tmp_path / "dotfiles.yml"
    real.write_text(THEIRS)
    real.chmod(0o640)
    patch.symlink_to(real)
    installer.install(home)
    assert "cliworker" in real.read_text()
    assert real.stat().st_mode & 0o777 == 0o640


def test_another_home_or_an_older_copy_is_stale(home, patch, tmp_path):
    installer.install(home)
    assert installer.check(Home.at(str(tmp_path / "other"))).state == "stale"
    (patch.with_name("cliworker-bridge") / "retired.js").touch()
    assert installer.check(home).state == "stale"
    installer.install(home)
    assert installer.check(home).state == "ok"


def test_a_file_that_dsh_could_not_read_is_left_alone(home, patch):
    patch.write_text("id: not a list\n")
    with pytest.raises(Refused, match="should have a list"):
        installer.install(home)
    assert list(patch.parent.iterdir()) == [patch]


def test_an_interpreter_that_is_gone_breaks_it(home, patch, tmp_path, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(sys, "executable", str(tmp_path / "gone"))
        installer.install(home)
    found = installer.check(home)
    assert (found.state, "Its interpreter" in found.message) == ("broken", True)
