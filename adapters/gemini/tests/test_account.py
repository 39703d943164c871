from cliworker.adapter import Options
from cliworker.testing.files import save
from cliworker_gemini import Gemini, _account


def test_the_account_is_the_login_if_one_is_chosen_and_else_the_key(tmp_path):
    environment = {"GEMINI_CLI_HOME": str(tmp_path), "GEMINI_API_KEY": "a-key"}
    save(tmp_path / ".gemini/google_accounts.json", {"active": "me@example.invalid"})
    assert Gemini(Options()).identity(environment) == "a-key"
    save(
        tmp_path / ".gemini/settings.json",
        {"security": {"auth": {"selectedType": "oauth-personal"}}},
    )
    assert Gemini(Options()).identity(environment) == "me@example.invalid"


def test_a_login_on_file_counts_even_while_the_key_is_chosen(tmp_path):
    environment = {"GEMINI_CLI_HOME": str(tmp_path)}
    assert _account.has_only_a_key(environment)
    save(tmp_path / ".gemini/google_accounts.json", {"active": "me@example.invalid"})
    assert not _account.has_only_a_key(environment)
