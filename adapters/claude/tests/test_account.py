import json

import pytest

from cliworker_claude._account import Home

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
