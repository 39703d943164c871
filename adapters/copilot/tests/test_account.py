from cliworker.testing.files import save
from cliworker_copilot import _account

CONFIG = '// Managed.\n{"lastLoggedInUser": {"host": "https://github.com", "login": "me"}}'


def test_a_login_wins_over_an_inherited_token(tmp_path):
    environment = {"COPILOT_HOME": str(tmp_path), "GH_TOKEN": "a-token"}
    assert _account.auth(environment) == "api-key"
    assert _account.preferring_login(environment) == environment
    save(tmp_path / "config.json", CONFIG)
    assert _account.auth(environment) == "login"
    assert "GH_TOKEN" not in _account.preferring_login(environment)
