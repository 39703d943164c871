import os
import time

import pytest

from cliworker.testing.conformance import Conformance, Subject, ended, refused
from cliworker.testing.model import Fail, RateLimited, Say, ScriptedModel, Unauthorized

pytest_plugins = ["cliworker.testing.conformance.plugin"]


@pytest.fixture(scope="module")
def cli_subject(cli_sandbox, cli_model):
    cli_model.models = ["m1", "m2"]
    # A name that does not give it away as a secret.
    cli_sandbox.env["MY_ACCESS"] = Subject.KEY
    table = {"base_url": f"{cli_model.url}/v1/", "key_env": "MY_ACCESS", "model": "m1"}
    cli_sandbox.configure({"cli": {"api": table}})
    return Subject(name="api", model="m2", effort="high", instructions=None)


class TestApi(Conformance):
    pass


def second(rig, **table):
    """Another table on the same adapter."""
    name = f"api{rig.unique()}"
    rig.box.configure({"cli": {name: {"adapter": "api", **table}}})
    return name


def conversation_file(rig, result):
    [file] = rig.box.cliworker_home.rglob(f"{result['session']}.jsonl")
    return file


def test_a_stream_cut_short_is_no_success_and_can_be_continued(rig):
    result = ended(rig.run(rig.script(Say("Half of", stop="cut"))), "failed", "cli-error")
    assert (result["reply"], result["retryable"]) == ("Half of", True)
    ended(rig.followup(result["worker"], prompt := rig.script(Say("it."))), "completed")
    assert [it.text for it in rig.request(prompt).messages if it.role == "assistant"] == ["Half of"]


def test_a_refusal_is_named(rig):
    ended(rig.shared(rig.script(Say("Some", stop="refusal"))), "failed", "refusal")


def test_a_rejected_prompt_is_forgotten_and_an_unanswered_one_is_kept(rig):
    rejected = rig.script(Fail(400, "Too long."))
    limited = rig.script(RateLimited(headers={"Retry-After": "600"}))
    worker = ended(rig.run(rejected), "failed", "cli-error")["worker"]
    assert ended(rig.followup(worker, limited), "blocked", "quota")["resets_at"] > time.time()
    ended(rig.followup(worker, last := rig.script(Say("Done."))), "completed")
    [message] = rig.request(last).messages
    assert limited in message.text
    assert rejected not in message.text


def test_a_private_conversation_survives_a_write_cut_short(rig):
    result = ended(rig.run(rig.script(Say("One."))), "completed")
    file = conversation_file(rig, result)
    assert os.name == "nt" or file.stat().st_mode & 0o777 == 0o600
    file.write_bytes(file.read_bytes() + b'{"role": "us')
    for _ in range(2):
        ended(rig.followup(result["worker"], prompt := rig.script(Say("More."))), "completed")
    assert [it.role for it in rig.request(prompt).messages].count("assistant") == 2


def test_a_key_that_the_endpoint_quotes_is_not_shown(rig):
    result = rig.shared(rig.script(Unauthorized(body=f"Wrong key {Subject.KEY}.")))
    assert Subject.KEY not in str(ended(result, "blocked", "needs-login"))


def test_a_redirect_is_not_followed(rig):
    with ScriptedModel(min_tools=0) as other:
        moved = Fail(307, headers={"Location": f"{other.url}/v1/chat/completions"})
        assert other.url in ended(rig.shared(rig.script(moved)), "failed", "cli-error")["message"]
        assert other.requests == []


def test_the_callers_proxy_is_used_unless_the_host_is_exempt(rig):
    with ScriptedModel(min_tools=0) as proxy:
        proxy.default = Say("By proxy.")
        env = {"HTTP_PROXY": proxy.url}
        assert rig.run(rig.script(Say("Direct.")), env=env)["reply"] == "By proxy."
        env["NO_PROXY"] = "127.0.0.1"
        assert rig.run(rig.script(Say("Direct.")), env=env)["reply"] == "Direct."


def test_the_callers_certificate_file_is_read(rig):
    name = second(rig, base_url=rig.model.url.replace("http", "https"), models=["m1"])
    result = rig.box.json("run", name, "Hello.", env={"SSL_CERT_FILE": "missing.pem"})
    assert "SSL_CERT_FILE" in ended(result, "failed", "cli-error")["message"]


def test_what_is_not_configured_is_named(rig):
    def message(state, reason, **table):
        return ended(rig.box.json("run", second(rig, **table), "Hello."), state, reason)["message"]

    url = f"{rig.model.url}/v1"
    assert "base_url" in message("blocked", "cli-missing")
    assert "UNSET_KEY" in message("blocked", "needs-login", base_url=url, key_env="UNSET_KEY")
    assert "--model" in message("failed", "cli-error", base_url=url)


@pytest.mark.parametrize(
    "table", [{"key_env": "sk-Secret1"}, {"base_url": "https://me:Secret1@localhost/v1"}]
)
def test_a_secret_in_the_config_is_refused_unquoted(rig, table):
    said = refused(rig.box.cliworker("run", second(rig, **table), "Hello."))
    assert next(iter(table)) in said
    assert "Secret1" not in said
