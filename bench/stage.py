"""A sandbox with a small project, the scripted agent, and real Codex and Claude Code."""

import json
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from shutil import which

import psutil

from cliworker.testing import agent, pins
from cliworker.testing.codex import configure_codex
from cliworker.testing.model import Say, ScriptedModel
from cliworker.testing.sandbox import Sandbox

ROOT = Path(__file__).parents[1]


class Stage(Sandbox):
    def ok(self, *command: object, **options: object) -> str:
        """Run a command that must succeed."""
        done = self.run(*map(str, command), timeout=600, **options)
        if done.returncode:
            raise RuntimeError(f"{done.args}: {done.stdout[-2000:]} {done.stderr[-2000:]}")
        return done.stdout

    def service(self) -> psutil.Process:
        return psutil.Process(self.json("service", "status")["pid"])

    def fill(self, files: int) -> None:
        for number in range(files):
            folder = self.project / f"package{number // 100}"
            folder.mkdir(exist_ok=True)
            (folder / f"module{number}.py").write_text(f"VALUE = {number}\n")
        self.git("add", "--all")
        self.git("-c", "gc.auto=0", "commit", "--quiet", "--message=Files")


@contextmanager
def stage(files: int = 100) -> Iterator[Stage]:
    """cliworker's settings are its defaults, but that the service waits between measurements."""
    path = [
        *pins.path(ROOT / "tests/pins.toml", "acpx"),
        *pins.path(ROOT / "adapters/codex/tests/pins.toml", "codex"),
        *pins.path(ROOT / "adapters/claude/tests/pins.toml", "claude"),
    ]
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as root,
        ScriptedModel() as model,
        Stage(Path(root), path) as box,
    ):
        model.default = Say("Done.")
        recipe = {"protocol": "acp", "command": agent.command(), "access": {"read": [], "edit": []}}
        box.configure({"idle_timeout": 600, "cli": {"fake": recipe}})
        box.fill(files)
        _aim_clis_at(model.url, box)
        yield box


def _aim_clis_at(url: str, box: Stage) -> None:
    configure_codex(box.home, url, model=None)
    box.env |= {
        "ANTHROPIC_BASE_URL": url,
        "ANTHROPIC_API_KEY": "dummy-key-0000",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }


class Lines:
    """The least that speaks JSON lines to a program, so that it adds nothing to a time."""

    def __init__(self, box: Stage, program: str, *arguments: str) -> None:
        command = [which(program, path=box.env["PATH"]), *arguments]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(command, cwd=box.project, env=box.env, **pipes)
        self._id = 0

    def send(self, message: dict) -> None:
        self.process.stdin.write(json.dumps(message).encode() + b"\n")
        self.process.stdin.flush()

    def until(self, **wanted: object) -> dict:
        while not wanted.items() <= (message := json.loads(self.process.stdout.readline())).items():
            pass
        return message

    def request(self, method: str, **params: object) -> dict:
        self._id += 1
        self.send({"jsonrpc": "2.0", "id": self._id, "method": method, "params": params})
        return self.until(id=self._id)["result"]

    def close(self) -> None:
        self.process.communicate(timeout=30)


class Mcp(Lines):
    def __init__(self, box: Stage) -> None:
        super().__init__(box, "cliworker", "mcp")
        client = {"name": "bench", "version": "1"}
        self.request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        self.send({"jsonrpc": "2.0", "method": "notifications/initialized"})

    def tool(self, name: str, expect: str = "", /, **arguments: object) -> str:
        result = self.request("tools/call", name=f"cliworker_{name}", arguments=arguments)
        text = result["content"][0]["text"]
        if result.get("isError") or expect not in text:
            raise RuntimeError(text)
        return text
