import base64
import os
import sys

import pytest

from cliworker import Refused, limits
from cliworker.testing import agent
from cliworker.testing.agent import say, script, write

PNG = b"\x89PNG\r\n\x1a\n" + bytes(20)


def test_files_folders_logs_and_criteria_arrive_and_are_logged_apart(box):
    (box.project / "src").mkdir()
    (box.project / "src" / "a b.py").write_bytes("\ufeff```\r\nprint('你好')\r\n".encode())
    (box.project / "app.log").write_text("".join(f"line {n}\n" for n in range(20_000)))
    files = ["--file", "src/a b.py", "--file", "src", "--file", "app.log"]
    box.json("run", "fake", script(say("Done.")), *files, "--accept", "Tests pass")
    [told] = agent.prompts(box.home)
    assert "# File: src/a b.py\n````\n```\nprint('你好')\n````" in told
    assert "# Folder: src\n```\na b.py\n```" in told
    assert "# Log: app.log (its last" in told
    assert ("line 19999\n" in told, "line 0\n" in told) == (True, False)
    assert told.endswith("# Acceptance criteria\n- Tests pass")
    assert 'Done."}]' not in box.cliworker("log", "fake-1").stdout.partition("│ Also told:")[2]
    assert "│ - Tests pass" in box.cliworker("log", "fake-1").stdout


@pytest.mark.anyio
async def test_a_diff_is_of_uncommitted_work_a_ref_or_a_run(desk, box):
    async def attached(diff):
        return (await desk.run("Review", diff=diff, access="read"))["reply"]

    with pytest.raises(Refused, match="no diff"):
        await attached("uncommitted")
    (box.project / "old.txt").write_text("committed\n")
    box.git("add", ".")
    box.git("commit", "-m", "Old")
    (box.project / "mine.txt").write_text("by hand\n")
    await desk.run(script(write("theirs.txt", "by worker\n"), say("Ok")), name="author")
    for diff, wanted in (("uncommitted", 2), ("HEAD~1", 3), ("author", 1), ("author:1", 1)):
        told = await attached(diff)
        shown = [line for line in ("+by worker", "+by hand", "+committed") if line in told]
        assert shown == ["+by worker", "+by hand", "+committed"][:wanted], diff
    for diff in ("author:2", "author:x", "no-such-ref", "--output=x"):
        with pytest.raises(Refused):
            await attached(diff)


@pytest.mark.anyio
@pytest.mark.parametrize(
    ("content", "how", "cause"),
    [
        (None, "files", "No such file"),
        (b"x" * (limits.FILE_BYTES + 1), "files", "512 KiB"),
        ("text".encode("utf-16"), "files", "not UTF-8"),
        (b"a\0b", "files", "not text"),
        (b"text", "images", "not a PNG"),
        (PNG + bytes(limits.IMAGE_BYTES), "images", "8 MiB"),
    ],
    ids=["missing", "large", "utf-16", "binary", "no-image", "large-image"],
)
async def test_a_bad_attachment_is_refused_by_name_before_any_run(desk, box, content, how, cause):
    if content is not None:
        (box.project / "thing").write_bytes(content)
    with pytest.raises(Refused, match=f"thing.*{cause}"):
        await desk.start("hi", **{how: ["thing"]})
    assert await desk.call("runs.list") == []


@pytest.mark.anyio
async def test_many_files_are_refused_as_soon_as_they_pass_the_limit(desk, box):
    (box.project / "big").write_text("x" * limits.FILE_BYTES)
    with pytest.raises(Refused, match="1,000,000"):
        await desk.start("hi", files=["big", "big", "big", "never-looked-at"])


@pytest.mark.anyio
async def test_a_models_paths_stay_inside_the_project(desk, box):
    (secret := box.home / "secret").write_text("hidden")
    (box.project / "link").symlink_to(secret)
    for path in ("link", "../home/secret", str(secret)):
        reply = await desk.tool("start", desk.chat(), cli="fake", prompt="hi", files=[path])
        assert "outside the project" in reply.text
    assert "hidden" in (await desk.run("hi", files=["link"]))["reply"]


@pytest.mark.anyio
async def test_four_images_go_natively_and_a_fifth_or_a_blind_cli_is_refused(desk, box):
    (box.project / "a.png").write_bytes(PNG)
    pasted = {"name": "pasted", "data": base64.b64encode(PNG + b"2").decode()}
    result = await desk.run("hi", files=["a.png"] * 2, images=["a.png"], uploads=[pasted])
    [packet] = [it for it in await desk.events(result["worker"]) if it["kind"] == "packet"]
    assert (result["state"], packet["text"].count("Image: ")) == ("completed", 4)
    with pytest.raises(Refused, match="4 images"):
        await desk.start("hi", images=["a.png"] * 5)
    box.configure({"cli": {"blind": {"protocol": "text", "command": ["cat"]}}})
    with pytest.raises(Refused, match=r"blind takes no images, so a\.png"):
        await desk.start("hi", cli="blind", access="full", files=["a.png"])


@pytest.mark.anyio
@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, names are always Unicode")
async def test_a_folder_with_a_name_that_is_no_utf_8_is_listed(desk, box):
    (box.project / os.fsdecode(b"caf\xe9.txt")).touch()
    assert ".txt" in (await desk.run("hi", files=["."]))["reply"]
