from cliworker.testing.conformance import Conformance

pytest_plugins = ["cliworker.testing.conformance.plugin"]


class TestClaude(Conformance):
    def test_a_rate_limit_blocks_and_is_not_offered_as_the_reply(self, rig, monkeypatch):
        monkeypatch.setitem(rig.box.env, "CLAUDE_CODE_MAX_RETRIES", "1")  # Ten take three minutes.
        super().test_a_rate_limit_blocks_and_is_not_offered_as_the_reply(rig)
