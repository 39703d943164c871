from cliworker.adapter import Options
from cliworker.testing.files import save
from cliworker_grok import Grok


def test_the_account_changes_with_the_user_and_not_with_the_token(tmp_path):
    def identity(user, token):
        save(tmp_path / "auth.json", {"scope": {"user_id": user, "key": token}})
        return Grok(Options()).identity({"GROK_HOME": str(tmp_path)})

    assert identity("one", "old") == identity("one", "new") != identity("two", "new")
