import json
import sys
from pathlib import Path

import pytest

from cliworker.testing.conformance import ended, refused
from cliworker.testing.sandbox import Sandbox, is_alive

COMMAND = [sys.executable, "-I", "-S", str(Path(__file__).with_name("stand_in.py"))]
FIELDS = {"text": "result", "session": "id", "error": "error", "model": "model"}
ARGS = {
    "base": ["ask"],
    "cwd": ["--cd", "{cwd}"],
    "resume": ["--resume", "{session}"],
    "model": ["--model={model}"],
    "effort": ["--effort", "{effort}"],
    "images": ["--image", "{index}:{image}"],
    "extra": ["--json"],
}
RECIPES = {
    "whole": {
        "protocol": "json",
        "access": {"read": ["--plan"], "full": []},
        "args": ARGS,
        "output": FIELDS,
    },
    "lines": {"protocol": "jsonl", "output": FIELDS | {"end": {"type": "end"}}},
    "pieces": {
        "protocol": "jsonl",
        "output": {"text": "piece", "when": {"role": "assistant"}, "join": True},
    },
    "plain": {"protocol": "text", "args": {"prompt": ["-p", "{prompt}"]}},
    "patterns": {
        "protocol": "text",
        "args": {"resume": ["-r", "{session}"]},
        "output": {
            "session_pattern": r"^session: (\S+)$",
            "text_pattern": "(?s)^answer: (.*)",
            "error_pattern": "^error: (.*)",
        },
    },
    "named": {
        "protocol": "text",
        "args": {"new": ["--id", "{session}"], "resume": ["--resume", "{session}"]},
    },
    "listing": {
        "protocol": "text",
        "args": {"model": ["-m", "{model}"]},
        "models": {"command": ["models"], "format": "json", "path": "data.*.id"},
    },
}


@pytest.fixture(scope="module")
def box(tmp_path_factory):
    with Sandbox(tmp_path_factory.mktemp("recipes")) as box:
        tables = {name: {"command": COMMAND, **table} for name, table in RECIPES.items()}
        box.configure({"ask": False, "idle_timeout": 600, "cli": tables})
        yield box


def run(box, cli, play, *options, prompt="Hi."):
    return box.json("run", cli, "--access", "full", *options, "--", prompt, env={"PLAY": play})


def call(box):
    return json.loads((box.home / "call.json").read_text())


def test_every_group_is_passed_in_order_and_again_on_resume(box):
    play = "say(result='Done.', id='s1', model='big-2')"
    image = box.root / "a.png"
    image.write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(32))
    options = ("--model", "big", "--effort", "low", "--image", image, "--access", "read")
    result = ended(run(box, "whole", play, *options), "completed")
    assert (result["reply"], result["session"], result["model"]) == ("Done.", "s1", "big-2")
    start, chosen = ["ask", "--plan", "--cd", str(box.project)], ["--model=big", "--effort", "low"]
    *before, picture, last = call(box)["arguments"]
    assert (before, picture[:2], last) == ([*start, *chosen, "--image"], "1:", "--json")
    ended(box.json("followup", result["worker"], "More.", env={"PLAY": play}), "completed")
    assert call(box)["arguments"] == [*start, "--resume", "s1", *chosen, "--json"]
    assert call(box)["stdin"].endswith("More.")


def test_a_prompt_is_neither_an_option_nor_a_placeholder_nor_shell(box):
    prompt = "--yolo {cwd} {model} $(touch x) \\1"
    ended(run(box, "plain", "print('Fine.')", prompt=prompt), "completed")
    flag, passed = call(box)["arguments"]
    assert (flag, call(box)["stdin"]) == ("-p", "")
    assert prompt in passed
    assert not passed.startswith("-")


@pytest.mark.parametrize(
    ("cli", "option", "words"),
    [("whole", "--model=--yolo", "for an option"), ("plain", "--model=big", "args.model")],
)
def test_a_model_that_cannot_be_passed_is_never_dropped(box, cli, option, words):
    assert words in ended(run(box, cli, "print(1)", option), "failed", "cli-error")["message"]


@pytest.mark.parametrize(
    ("cli", "play"),
    [
        ("whole", "print('[info] hello\\n' + json.dumps({'result': 'Done.'}, indent=2), end='')"),
        ("lines", "say(result='Working.'); say(type='end', result='Done.')"),
    ],
)
def test_a_result_counts_though_the_process_never_exits(box, cli, play):
    printed = box.root / "printed"
    play += f"; sys.stdout.flush(); Path({str(printed)!r}).write_text(str(time.time()))"
    result = ended(run(box, cli, play + "; time.sleep(999)"), "completed")
    assert result["reply"] == "Done."
    assert not is_alive(call(box)["pid"])
    end = json.loads(box.cliworker("log", result["worker"], "--json").stdout.splitlines()[-1])
    assert end["at"] - float(printed.read_text()) < 1


def test_a_command_left_holding_the_output_is_ended(box):
    sleeper = "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(999)'])"
    result = ended(run(box, "plain", f"print({sleeper}.pid)"), "completed")
    assert not is_alive(int(result["reply"]))


@pytest.mark.parametrize("cli", ["whole", "lines", "pieces", "plain"])
def test_exit_0_with_no_output_is_a_crash(box, cli):
    result = ended(run(box, cli, "sys.stderr.write('not a terminal')"), "failed", "crashed")
    assert "not a terminal" in result["message"]


@pytest.mark.parametrize(
    ("cli", "play", "state", "reason"),
    [
        ("whole", "say(error=True, result='Rate limit reached.')", "blocked", "quota"),
        ("whole", "say(error={'code': 401})", "blocked", "needs-login"),
        ("whole", "sys.exit('Not logged in.')", "blocked", "needs-login"),
        ("whole", "say(answer='Wrong key.')", "failed", "protocol"),
        ("whole", 'print(\'{"result": "Cut\')', "failed", "protocol"),
        ("whole", "say(result='')", "incomplete", "empty-reply"),
        ("whole", "say(result='Done.'); os._exit(3)", "failed", "crashed"),
        ("lines", "say(result='No end.')", "failed", "crashed"),
        ("plain", "print('Half.'); sys.exit(2)", "failed", "cli-error"),
        ("patterns", "print('error: no such tool')", "failed", "cli-error"),
        ("patterns", "print('banner')", "failed", "protocol"),
    ],
)
def test_a_failure_is_named_however_it_is_dressed(box, cli, play, state, reason):
    result = ended(run(box, cli, play), state, reason)
    assert state != "blocked" or not result["reply"]


def test_pieces_join_and_other_lines_are_left_out(box):
    play = "say(role='user', piece='Hi.'); [say(role='assistant', piece=it) for it in 'Yes']"
    assert ended(run(box, "pieces", play), "completed")["reply"] == "Yes"


def test_patterns_read_both_streams_and_a_lost_session_is_named(box):
    play = "sys.stderr.write('session: s9\\r\\n'); print('banner\\nanswer: One.\\nTwo.')"
    result = ended(run(box, "patterns", play), "completed")
    assert (result["session"], result["reply"]) == ("s9", "One.\nTwo.")
    lost = {"PLAY": "sys.exit('Session s9 not found.')"}
    ended(box.json("followup", result["worker"], "More.", env=lost), "failed", "session-lost")


def test_a_session_id_of_our_choosing_is_resumed(box):
    result = ended(run(box, "named", "print('One.')"), "completed")
    assert call(box)["arguments"] == ["--id", result["session"]]
    box.json("followup", result["worker"], "More.", env={"PLAY": "print('Two.')"})
    assert call(box)["arguments"] == ["--resume", result["session"]]


def test_a_recipe_that_cannot_resume_says_so(box):
    worker = ended(run(box, "plain", "print('One.')"), "completed")["worker"]
    assert "--new-session" in refused(box.cliworker("followup", worker, "More."))


def test_models_are_checked_against_the_listing(box):
    play = "say(data=[{'id': 'small'}, {'id': 'large'}])"
    options = ("--access", "full", "--model", "huge")
    done = box.cliworker("run", "listing", "Hi.", *options, env={"PLAY": play})
    assert "small, large" in refused(done)


def test_a_wrong_recipe_is_refused_by_key_and_harms_no_other(box):
    wrong = {"protocol": "json", "command": COMMAND, "output": {"text": "a..b"}}
    box.configure({"cli": {"wrong": wrong}})
    assert "cli.wrong.output.text" in refused(box.cliworker("run", "wrong", "Hi."))
    ended(run(box, "plain", "print('Fine.')"), "completed")
