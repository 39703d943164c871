import json
import os
import sqlite3
import stat
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile, ZipInfo

import pytest

from cliworker.core.backup.contents import DATABASE, MANIFEST
from cliworker.core.backup.create import create
from cliworker.core.backup.restore import restore
from cliworker.model.errors import Refused
from cliworker.store.api import Store
from cliworker.testing.agent import say, script, wait_for_file, write, write_pid
from cliworker.testing.sandbox import is_alive, wait_until

SECRET = "sk-0123456789abcdef"


def test_a_backup_made_while_workers_run_restores_in_another_place(box):
    keyed = {"protocol": "text", "command": ["cat"], "env": {"API_KEY": SECRET}}
    box.configure({"cli": {"keyed": keyed}, "notice_command": ["true", SECRET]})
    box.json("role", "add", "poet", "Rhyme.")
    box.json("lane", "add", "docs", "fake")
    box.json("followup", "docs", script(write("out/a.md", "Manual"), say("Done.")))
    box.json("run", "fake", script(write("b.txt", "B"), say("Ok")), "--isolate", "--name", "copy")
    busy = script(write_pid(pid := box.tmp / "pid"), wait_for_file(box.tmp / "never"))
    box.json("run", "fake", busy, "--name", "busy", "--detach", env={"MY_TOKEN": SECRET})
    agent = int(wait_until(lambda: pid.exists() and pid.read_text()))

    made = box.json("backup", file := box.tmp / "a.zip")
    assert (made["workers"], made["lanes"], made["copies"]) == (3, ["docs"], ["copy"])
    assert made["left_out"] == ["notice_command", "cli.keyed.env"]
    assert os.name == "nt" or stat.S_IMODE(file.stat().st_mode) == 0o600
    with ZipFile(file) as archive:
        assert not any(SECRET.encode() in archive.read(name) for name in archive.namelist())
    assert "already exists" in box.json("backup", file)["error"]
    assert "Still active: busy" in box.json("backup", "--restore", file)["error"]

    there = {"env": {"CLIWORKER_HOME": str(box.root / "there")}}
    try:
        assert box.json("backup", "--restore", file, **there)["previous"] is None
        restored = (box.root / "there").rglob("*")
        assert os.name == "nt" or [it for it in restored if it.stat().st_mode & 0o077] == []
        assert box.json("status", "busy", **there)["reason"] == "service-died"
        assert is_alive(agent)
        assert box.json("role", "show", "poet", **there)["prompt"] == "Rhyme."
        assert "disabled" in box.json("run", "keyed", "hi", **there)["error"]
        [artifact] = box.json("followup", "docs", script(write("out/c", "C")), **there)["artifacts"]
        assert Path(artifact).is_relative_to(box.root / "there")
        assert Path(artifact).with_name("a.md").read_text() == "Manual"
        box.json("discard", "copy")
        box.json("apply", "copy", **there)
        assert (box.project / "b.txt").read_text() == "B"
    finally:
        box.cliworker("service", "stop", "--force", **there)


def test_a_restore_keeps_what_was_there(box):
    box.json("run", "fake", "hi", "--name", "early")
    box.json("backup", file := box.tmp / "a.zip")
    folder = Path(box.json("lane", "add", "late", "fake")["directory"])
    config = (box.cliworker_home / "config.toml").read_bytes()
    done = box.json("backup", "--restore", file)
    assert box.json("lane") == []
    assert box.json("followup", "early", "hi")["run"] == 2
    assert Path(done["previous"], "lanes", folder.name, "out").is_dir()
    with closing(Store(Path(done["previous"], DATABASE))) as previous:
        assert [lane.name for lane in previous.workers.lanes()] == ["late"]
    assert (box.cliworker_home / "config.toml").read_bytes() == config
    assert "fake" in Path(done["config"]).read_text()


def test_a_model_in_a_shell_cannot_restore(box):
    assert "Only a person" in box.json("backup", "--restore", "a", env={"CLAUDECODE": "1"})["error"]


def rewritten(file, name, change):
    with ZipFile(file) as archive:
        entries = {each: archive.read(each) for each in archive.namelist()}
    entries[name] = change(entries[name])
    with ZipFile(file, "w") as archive:
        for each, data in entries.items():
            archive.writestr(each, data)


def with_link(file, name):
    link = ZipInfo(name)
    link.external_attr = stat.S_IFLNK << 16
    with ZipFile(file, "a") as archive:
        archive.writestr(link, str(file.parent))


def newer_database(data):
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript("CREATE TABLE workers (id); PRAGMA user_version = 99")
        return database.serialize()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda file: file.write_bytes(file.read_bytes()[:-30]), "damaged"),
        (lambda file: ZipFile(file, "w").close(), "no cliworker backup"),
        (lambda file: rewritten(file, DATABASE, lambda data: data[:5000]), "damaged"),
        (lambda file: rewritten(file, DATABASE, lambda data: b""), "damaged"),
        (lambda file: rewritten(file, DATABASE, newer_database), "newer"),
        (lambda file: rewritten(file, MANIFEST, lambda _: json.dumps({"format": 2})), "newer"),
        (lambda file: with_link(file, "lanes"), "a link"),
        (lambda file: with_link(file, "lanes/a/../../../escaped"), "a link"),
        (Path.unlink, "No such file"),
    ],
)
def test_a_bad_or_newer_backup_is_refused_with_nothing_touched(tmp_path, spoil, cause):
    (state := tmp_path / "state").mkdir()
    Store(state / DATABASE).close()
    create(state, tmp_path / "config.toml", file := tmp_path / "a.zip")
    spoil(file)
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(Refused, match=cause):
        restore(file, state, tmp_path / "config.toml", {}, alone=pytest.fail)
    assert sorted(tmp_path.rglob("*")) == before
