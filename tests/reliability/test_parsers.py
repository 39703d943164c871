"""Any bytes, cut anywhere, give messages, a value or a clear refusal."""

import json
import os
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import anyio
import pytest
import tomlkit
from hypothesis import example, given, settings
from hypothesis import strategies as st

from cliworker import Refused
from cliworker.adapter.channel import Channel
from cliworker.adapter.launch import Launch, Settings
from cliworker.adapter.process import Process
from cliworker.adapter.sse import event_data
from cliworker.adapter.turn import Approval
from cliworker.config.file import ConfigFile
from cliworker.config.schema import Config, ProjectConfig
from cliworker.runtime import allow_rules
from cliworker.runtime.policy import Policy

leaves = st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=8)
objects = st.dictionaries(st.text(max_size=4), leaves | st.lists(leaves, max_size=2), max_size=3)
cuts = st.lists(st.integers(0, 300), max_size=12)
quick = settings(max_examples=60)


async def pieces(data, cuts):
    edges = [0, *sorted(cuts), len(data)]
    for start, end in pairwise(edges):
        yield data[start:end]


async def read(data, cuts):
    """The messages and the noise that a channel makes of a CLI's output."""

    async def exit_code():
        return 0

    messages, noise = [], []
    tree = SimpleNamespace(stdout=pieces(data, cuts), stderr=pieces(b"", []), wait=exit_code)
    async with anyio.create_task_group() as tasks:
        launch, process = Launch(None, None, tasks), Process(tree)
        launch.report = SimpleNamespace(noise=noise.append)
        await process.drain_stderr(noise.append)
        with launch.guard():
            await Channel(launch, process, messages.append).drained()
    return messages, "".join(noise)


@quick
@given(st.lists(objects, max_size=4), st.binary(max_size=20), st.sampled_from(["\n", "\r\n"]), cuts)
@pytest.mark.anyio
async def test_messages_arrive_whole_among_noise_however_they_are_cut(messages, noise, end, cuts):
    lines = ((json.dumps(each, ensure_ascii=False) + end).encode() for each in messages)
    data = b"\xef\xbb\xbf" + (noise.replace(b"{", b"") + b"\n").join(lines)
    assert (await read(data, cuts))[0] == messages


@quick
@given(st.lists(st.binary(max_size=6) | st.sampled_from([b"{", b"}", b'"a":1', b"\n"])), cuts)
@pytest.mark.anyio
async def test_any_bytes_read_the_same_however_they_are_cut(parts, cuts):
    messages, noise = await read(b"".join(parts), cuts)
    assert (messages, noise) == await read(b"".join(parts), [])
    assert all(isinstance(message, dict) for message in messages)


@quick
@given(st.lists(st.text(st.characters(exclude_characters="\r\n"), max_size=9), max_size=4), cuts)
@pytest.mark.anyio
async def test_server_sent_events_arrive_whole_however_they_are_cut(events, cuts):
    text = "".join(f": ping\r\ndata: {event}\r\n\r\n" for event in events) + "data: unfinished\n"
    assert [data async for data in event_data(pieces(text, cuts))] == events


folders = st.sampled_from(["/a", "~", "~nobody-at-all/a", "a", "/a\0", "", "C:\\a"])
values = leaves | st.floats() | st.lists(folders, max_size=2) | objects
projects = st.dictionaries(st.sampled_from(list(ProjectConfig.model_fields)), values, max_size=2)
documents = st.dictionaries(st.sampled_from(list(Config.model_fields)), values, max_size=2) | (
    st.fixed_dictionaries({"project": st.dictionaries(folders, projects, max_size=2)})
)


@settings(max_examples=200)
@given(st.binary(max_size=30) | documents.map(lambda document: tomlkit.dumps(document).encode()))
@example(b"a = " + b"[" * 5000)
@example(b"max_running = " + b"9" * 5000)
@example(b"[project.'~nobody-at-all/a']")
def test_any_config_is_usable_or_refused_by_name_each_time(tmp_path, content):
    file = ConfigFile(tmp_path / "config.toml")
    file.path.write_bytes(b"max_running = 1")
    good = file.current()
    file.path.write_bytes(content)
    if problem := file.problem():
        assert str(file.path) in problem
        assert (file.problem(), file.last_good()) == (problem, good)
    else:
        for project in (tmp_path, Path("/a")):
            for folder in file.current().for_project(project).writable:
                assert Path(folder).expanduser().resolve().is_absolute()
        assert file.current().warm_timeout >= 0


@quick
@given(st.lists(st.text(), max_size=3), st.text("ab '\"\\.[]#=文", min_size=1, max_size=8))
def test_any_saved_rule_reads_back_for_any_project(tmp_path, rules, name):
    file = ConfigFile(tmp_path / "config.toml")
    file.path.write_text("# mine\n")
    file.set_for_project(project := (tmp_path / name).resolve(), "allow", rules)
    assert ConfigFile(file.path).current().for_project(project).allow == rules


def test_a_link_to_a_config_that_is_not_there_gives_no_defaults(tmp_path):
    (tmp_path / "config.toml").symlink_to(tmp_path / "unmounted" / "config.toml")
    with pytest.raises(Refused, match="Cannot read"):
        ConfigFile(tmp_path / "config.toml").current()


words = st.text() | st.text("ab ;&|'\"\\$()`<>\n\0~/.", max_size=12).map("cd ".__add__)


@settings(max_examples=200)
@given(words | st.lists(words, max_size=3), st.lists(words, max_size=3))
def test_any_command_is_judged_and_passes_only_by_a_given_rule(tmp_path, command, rules):
    assert not allow_rules.matching_rules(command, [], tmp_path)
    assert set(allow_rules.matching_rules(command, rules, tmp_path) or ()) <= set(rules)


steps = st.sampled_from(["..", ".", "a", "out", ".git", ".GIT", "~", "\0", "loop", ""])


@settings(max_examples=200)
@given(st.lists(steps, min_size=1, max_size=5).map("/".join), st.none() | steps)
@example("out/../project/../elsewhere", None)
def test_an_edit_passes_unasked_only_inside_the_project(tmp_path, path, directory):
    project = tmp_path.resolve() / "project"
    if not project.exists():
        project.mkdir()
        (project / "out").symlink_to(tmp_path)
        (project / "loop").symlink_to(project / "loop")
    settings = Settings(
        command=[], directory=project, environment={}, scratch=project, access="edit"
    )
    edit = Approval(kind="edit", title="edit", paths=[path], directory=directory)
    if Policy(settings, []).decide(edit):
        target = Path(os.path.realpath(project / (directory or "") / path))
        assert target.is_relative_to(project)
        assert ".git" not in target.as_posix().lower()
