"""cliworker beside acpx, and beside each CLI's own one-shot resume and bare protocol."""

import json
import shlex
import sys
import time
from contextlib import closing
from pathlib import Path

import psutil
from bench.stage import Lines, Mcp, Stage, stage
from bench.timing import Sample, alternate, heading, row

from cliworker.testing import agent

ACPX = ("acpx", "--agent", shlex.join(agent.command()))
COMPLETED = '"state":"completed"'


def measure() -> None:
    heading("Work", "cliworker, ms", "Against", "Its ms", "Result", "Goal")
    for part in (_acp, _codex, _claude, _hook, _memory):
        with stage() as box:
            part(box)


def _ratio(work: str, ours: Sample, against: str, theirs: Sample, goal: str) -> None:
    row(work, ours, against, theirs, f"{theirs.median / ours.median:.1f}×", goal)


def _excess(work: str, ours: Sample, against: str, theirs: Sample) -> None:
    row(work, ours, against, theirs, f"{ours.median - theirs.median:+.0f} ms", "+30 ms")


def _settle() -> None:
    """What one rival leaves running as it ends must not be charged to the next."""
    time.sleep(0.1)


def _acp(box: Stage) -> None:
    def duel(work: str, ours: list[str], theirs: list[str], goal: str, **options: object) -> None:
        rivals = (lambda: box.ok("cliworker", *ours), lambda: box.ok(*ACPX, *theirs))
        first, second = alternate(*rivals, **{"between": _settle, **options})
        against = " ".join(word for word in theirs if word not in ("hello", many))
        _ratio(work, first, f"`acpx {against}`", second, goal)

    many = agent.script(agent.chunks(50_000))
    box.ok("cliworker", "run", "fake", "hello")
    box.ok(*ACPX, "sessions", "new")
    duel("`followup`, warm ACP worker", ["followup", "fake-1", "hello"], ["prompt", "hello"], "10×")
    duel("`status NAME`", ["status", "fake-1"], ["status"], "3×")
    box.ok(*ACPX, "sessions", "close")
    duel("`run`, new ACP worker", ["run", "fake", "hello"], ["exec", "hello"], "3×")
    duel(
        "The same, 50,000 chunks",
        ["run", "fake", many, "--json"],
        ["--format", "json", "exec", many],
        "2×",
    )
    cold = {"between": lambda: box.ok("cliworker", "service", "stop"), "rounds": 9}
    duel("`run`, service not yet started", ["run", "fake", "hello"], ["exec", "hello"], "", **cold)


def _follow_ups(
    box: Stage, cli: str, title: str, one_shot: list[str], bare: object, goal: str, **where: Path
) -> None:
    with closing(Mcp(box)) as mcp:
        mcp.tool("start", COMPLETED, cli=cli, prompt="hello", wait=60)
        ours, theirs, floor = alternate(
            lambda: mcp.tool("followup", COMPLETED, worker=f"{cli}-1", prompt="again", wait=60),
            lambda: box.ok(*one_shot, input="again", **where),
            bare,
            between=_settle,
        )
    _ratio(f"Follow-up to {title}, MCP tool", ours, f"`{' '.join(one_shot[:3])}`", theirs, goal)
    _excess("Our share of that turn", ours, "the bare protocol", floor)


def _codex(box: Stage) -> None:
    started = box.ok("codex", "exec", "--json", "-", input="hello")
    session = json.loads(started.splitlines()[0])["thread_id"]
    with closing(Lines(box, "codex", "app-server")) as server:
        server.request("initialize", clientInfo={"name": "bench", "version": "1"})
        server.send({"method": "initialized"})
        thread = server.request("thread/start", sandbox="workspace-write")["thread"]["id"]

        def bare() -> None:
            server.request("turn/start", threadId=thread, input=[{"type": "text", "text": "again"}])
            server.until(method="turn/completed")

        _follow_ups(box, "codex", "Codex", ["codex", "exec", "resume", session, "-"], bare, "2×")


def _claude(box: Stage) -> None:
    # `--continue` takes a folder's latest session, so each rival needs a folder of its own.
    (alone := box.root / "alone").mkdir()
    one_shot = ["claude", "-p", "--continue"]
    box.ok("claude", "-p", input="hello", cwd=alone)
    formats = ("--input-format=stream-json", "--output-format=stream-json", "--verbose")
    with closing(Lines(box, "claude", "-p", *formats)) as stream:

        def bare() -> None:
            stream.send({"type": "user", "message": {"role": "user", "content": "again"}})
            stream.until(type="result")

        _follow_ups(box, "claude", "Claude Code", one_shot, bare, "3×", cwd=alone)


def _hook(box: Stage) -> None:
    box.ok("cliworker", "install", "claude")
    box.ok("cliworker", "status")
    hooks = next(box.root.rglob("hooks/hooks.json"))
    [entry] = json.loads(hooks.read_text())["hooks"]["UserPromptSubmit"][0]["hooks"]
    plugin = str(hooks.parents[1])
    words = [entry["command"], *entry["args"]] if "args" in entry else shlex.split(entry["command"])
    command = [word.replace("${CLAUDE_PLUGIN_ROOT}", plugin) for word in words]
    event = {"hook_event_name": "UserPromptSubmit", "session_id": "one", "cwd": str(box.project)}
    message = json.dumps({**event, "prompt": "Ask Codex to fix the login bug"})

    def hook() -> None:
        if "cliworker_start" not in box.ok(*command, input=message):
            raise RuntimeError("The hook added no instruction.")

    ours, python = alternate(hook, lambda: box.ok(sys.executable, "-c", "pass"), rounds=31)
    _excess("The prompt hook, whole process", ours, "`python -c pass`", python)


def _memory(box: Stage) -> None:
    names = [f"session{number}" for number in range(8)]
    for name in names:
        box.ok("cliworker", "run", "fake", "hello")
        box.ok(*ACPX, "sessions", "new", "--name", name)
        box.ok(*ACPX, "prompt", "--session", name, "hello")
    service = box.service()
    ours = _mebibytes([service, *service.children(recursive=True)])
    theirs = _mebibytes([each for each in psutil.process_iter() if _is_acpx_of(each, box.home)])
    for name in names:
        box.ok(*ACPX, "sessions", "close", name)
    work = "Memory of eight warm workers, without the CLIs'"
    row(
        work,
        f"{ours:.0f} MiB",
        "eight `acpx` sessions",
        f"{theirs:.0f} MiB",
        f"{theirs / ours:.1f}×",
        "4×",
    )


def _is_acpx_of(process: psutil.Process, home: Path) -> bool:
    try:
        return "acpx" in " ".join(process.cmdline()) and process.environ().get("HOME") == str(home)
    except psutil.Error:
        return False


def _mebibytes(processes: list[psutil.Process]) -> float:
    """Resident memory, summed."""
    own = [each for each in processes if each.cmdline() != agent.command()]
    return sum(each.memory_info().rss for each in own) / 2**20
