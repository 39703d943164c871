import json

import pytest

from cliworker.bridges.codex.variables import forwarded
from cliworker.home import Home as OurHome
from cliworker_claude._account import Home, quota_of

LOGIN = {"CLAUDE_CODE_OAUTH_TOKEN": "login"}
KEY = {"ANTHROPIC_API_KEY": "key"}


@pytest.mark.parametrize(
    ("variables", "auth"),
    [
        ({}, None),
        (KEY, "api-key"),
        (LOGIN | KEY, "login"),
        (LOGIN | KEY | {"ANTHROPIC_BASE_URL": "https://api.anthropic.com"}, "login"),
        (LOGIN | KEY | {"ANTHROPIC_BASE_URL": "https://gateway.example"}, "api-key"),
        (
            LOGIN | {"ANTHROPIC_AUTH_TOKEN": "t", "ANTHROPIC_BASE_URL": "http://localhost"},
            "api-key",
        ),
        (LOGIN | {"CLAUDE_CODE_USE_BEDROCK": "1"}, None),
        (LOGIN | {"CLAUDE_CODE_USE_BEDROCK": "false"}, "login"),
    ],
)
def test_a_login_wins_unless_the_key_is_a_gateways(tmp_path, variables, auth):
    home = Home({"HOME": str(tmp_path), **variables})
    assert home.auth() == auth
    assert bool({"key", "t"} & set(home.preferring_login().values())) == (auth == "api-key")


def test_identity_follows_the_account_not_the_token(tmp_path):
    def identity(user, token):
        (tmp_path / ".credentials.json").write_text(json.dumps({"claudeAiOauth": {"t": token}}))
        (tmp_path / ".claude.json").write_text(json.dumps({"oauthAccount": {"accountUuid": user}}))
        return Home({"CLAUDE_CONFIG_DIR": str(tmp_path)}).identity()

    assert identity("ada", 1) == identity("ada", 2) != identity("bob", 2)


def test_a_gateway_named_in_the_settings_is_not_sent_the_login(tmp_path):
    settings = {"env": {"ANTHROPIC_BASE_URL": "https://gateway.example"}}
    (tmp_path / "settings.json").write_text(json.dumps(settings))
    environment = {"CLAUDE_CONFIG_DIR": str(tmp_path)} | LOGIN | KEY
    assert Home(environment).auth() == "api-key"
    assert Home(environment).preferring_login() == environment


def test_a_warning_about_one_window_is_a_reading():
    info = {"rateLimitType": "five_hour", "utilization": 0.95, "resetsAt": 99}
    [window] = quota_of(info).windows
    assert (window.name, window.used_percent, window.resets_at) == ("5h", 95, 99)


def test_a_harness_that_filters_variables_passes_on_the_choice_of_a_cloud(tmp_path):
    chosen = {"CLAUDE_CODE_USE_BEDROCK", "AWS_PROFILE"}
    assert chosen < set(forwarded(OurHome.at(str(tmp_path)), (), chosen))
