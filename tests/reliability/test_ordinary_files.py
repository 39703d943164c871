"""Files as people save them. The config, roles and attachments have tests beside their code."""

import json
import subprocess
import sys

import pytest
from tests.reliability.clis import add_clis

from cliworker.testing.agent import report, say, script
from cliworker.testing.sandbox import Sandbox

SCHEMA = '{\n  "type": "object",\n  "required": ["名前"]\n}\n'
C_LOCALE = {"LANG": "C", "LC_ALL": "C"}


@pytest.fixture(scope="module")
def box(tmp_path_factory):
    with Sandbox(tmp_path_factory.mktemp("files") / "My Files, 文档") as box:
        add_clis(box)
        config = box.cliworker_home / "config.toml"
        config.write_text(f"# 設定\n{config.read_text()}", "utf-8-sig", newline="\r\n")
        box.env |= C_LOCALE
        yield box


def test_prompt_schema_and_attachment_from_windows_work_in_a_c_locale(box):
    for name, text in {"the schema.json": SCHEMA, "メモ 1.txt": "één\ntwee\n"}.items():
        (box.project / name).write_text(text, "utf-8-sig", newline="\r\n")
    prompt = "\ufeffПривет\r\n" + script(say('{"名前": 1}'))
    options = ["--schema", "the schema.json", "--file", "メモ 1.txt"]
    assert box.json("run", "fake", "-", *options, input=prompt)["output"] == {"名前": 1}
    heard = json.loads(box.json("followup", "fake-1", "é " + script(report()))["reply"])
    assert heard["history"][0].startswith("Привет\n")
    assert "één\ntwee\n" in heard["history"][0]
    assert heard["prompt"].startswith("é ")


def test_the_service_is_found_from_a_locale_that_cannot_spell_its_path(box):
    box.json("status")
    assert box.json("service", "status", env={"PYTHONUTF8": "0"})["running"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SCHEMA.encode("utf-16"), "s.json, line 1: this is not UTF-8"),
        (SCHEMA.encode("shift-jis"), "s.json, line 3: this is not UTF-8"),
        (SCHEMA.replace("]", "],").encode(), "this is not JSON"),
        (b"", "s.json, line 1: this is not JSON"),
        (b"null", "s.json holds no JSON object"),
        (b"[" * 100_000, "s.json is nested too deeply"),
    ],
    ids=["utf-16", "shift-jis", "comma", "empty", "null", "deep"],
)
def test_a_bad_schema_is_refused_by_file_and_cause(box, content, message):
    (box.project / "s.json").write_bytes(content)
    done = box.cliworker("run", "fake", "hello", "--schema", "s.json")
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le"])
def test_a_prompt_in_utf16_is_told_to_be_saved_as_utf8(box, encoding):
    command = [sys.executable, "-m", "cliworker", "run", "fake", "-"]
    options = {"cwd": box.project, "env": box.env, "capture_output": True}
    done = subprocess.run(command, input="Fix it.".encode(encoding), **options)
    assert (done.returncode, b"as UTF-8" in done.stderr) == (2, True), done.stderr
