import json
import subprocess
import sys

import pytest
import yaml

from cliworker import Refused
from cliworker.bridges.hermes import installer
from cliworker.home import Home

THEIRS = "# Mine.\nplugins:\n  enabled:\n  - other  # why\n  disabled: []\nkey: !secret name\n"


@pytest.fixture
def home(tmp_path):
    return Home.at(str(tmp_path / "cliworker"))


@pytest.fixture
def hermes(tmp_path, monkeypatch):
    monkeypatch.setenv("HERMES_HOME", str(tmp_path / "hermes"))
    (tmp_path / "hermes").mkdir()
    return tmp_path / "hermes"


def test_the_copy_needs_only_the_standard_library(home, hermes):
    installer.install(home)
    code = (
        "import sys; sys.path.insert(0, 'plugins'); import cliworker.gateway, cliworker.service;"
        "import json; print(json.dumps(vars(cliworker.service.find_service())))"
    )
    found = json.loads(subprocess.check_output([sys.executable, "-S", "-c", code], cwd=hermes))
    assert (found["start"][0], found["state"]) == (sys.executable, home.state)
    assert installer.check(home).state == "ok"


def test_the_persons_config_stays(home, hermes):
    config = hermes / "config.yaml"
    config.write_text(THEIRS)
    assert installer.check(home).state == "not-installed"
    installer.install(home)
    installer.install(home)
    assert config.read_text() == THEIRS.replace("  - other", "  - cliworker\n  - other")
    assert installer.uninstall(home)
    assert config.read_text() == THEIRS
    assert not list((hermes / "plugins").iterdir())
    assert not installer.uninstall(home)


def test_a_stale_or_disabled_bridge_is_spotted_and_mended(home, hermes, tmp_path):
    installer.install(home)
    assert installer.check(Home.at(str(tmp_path / "other"))).state == "stale"
    (hermes / "config.yaml").write_text("plugins: {disabled: [cliworker]}")
    assert installer.check(home).state == "broken"
    installer.install(home)
    plugins = yaml.safe_load((hermes / "config.yaml").read_text())["plugins"]
    assert plugins == {"enabled": ["cliworker"], "disabled": []}


def test_it_goes_into_the_active_profile(home, hermes):
    (hermes / "active_profile").write_text("coder\n")
    installer.install(home)
    assert (hermes / "profiles/coder/plugins/cliworker/plugin.yaml").exists()


def test_a_strangers_folder_of_our_name_is_left_alone(home, hermes):
    theirs = hermes / "plugins" / "cliworker" / "theirs.py"
    theirs.parent.mkdir(parents=True)
    theirs.touch()
    with pytest.raises(Refused, match="is not cliworker's"):
        installer.install(home)
    assert not installer.uninstall(home)
    assert theirs.exists()
