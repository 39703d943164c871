import json
import shlex
import socket
import stat
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import httpx
import psutil
import pytest

from cliworker.testing import agent
from cliworker.testing.panel import serve_panel
from cliworker.testing.sandbox import Sandbox, wait_until

ROUTES = [
    "GET /",
    "GET /host.js",
    "GET /panels/workers",
    "POST /panels",
    "POST /call",
    "POST /stream",
]
CALL = {"name": "runs.list"}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with Sandbox(tmp_path_factory.mktemp("served")) as box:
        box.configure({"cli": {"fake": {"protocol": "acp", "command": agent.command()}}})
        with serve_panel(box) as url:
            yield box, httpx.URL(url)


@pytest.fixture
def web(served):
    _, url = served
    base = url.copy_with(query=None)
    with httpx.Client(base_url=base, params=url.params, trust_env=False, timeout=60) as client:
        yield client


def test_it_listens_on_loopback_only(served):
    _, url = served
    sockets = [each for child in psutil.Process().children() for each in child.net_connections()]
    listening = [each.laddr for each in sockets if each.status == psutil.CONN_LISTEN]
    assert [address.ip for address in listening if address.port == url.port] == ["127.0.0.1"]


@pytest.mark.parametrize("route", ROUTES)
def test_every_route_wants_the_token_the_host_and_the_origin(web, route):
    def status(**options):
        return web.request(*route.split(), json=CALL, **options).status_code

    own = f"http://127.0.0.1:{web.base_url.port}"
    assert status() == status(headers={"Origin": own}) == 200
    for token in ("", "wrong", "é"):
        assert status(params={"token": token}) == 403
    for origin in ("http://example.invalid", "http://127.0.0.1:1", "null"):
        assert status(headers={"Origin": origin}) == 403
    assert status(headers={"Host": f"example.invalid:{web.base_url.port}"}) == 403


def test_the_policy_allows_nothing_inline_or_remote(web):
    headers = web.get("/").headers
    policy = dict(rule.split(" ", 1) for rule in headers["content-security-policy"].split("; "))
    assert policy["default-src"] == policy["frame-ancestors"] == "'none'"
    assert set(policy.values()) <= {"'none'", "'self'", "data:"}
    assert (headers["cache-control"], headers["referrer-policy"]) == ("no-store", "same-origin")


def test_failures_keep_the_services_codes(web):
    def error(name, path="/call", **arguments):
        return web.post(path, json={"name": name, "arguments": arguments}).json()["error"]

    assert error("runs.stop", worker="nobody")["code"] == 1
    assert "no worker named" in error("events.watch", "/stream", worker="nobody")["message"]
    asked = error("runs.start", cli="fake", prompt="Hello.")
    assert (asked["code"], asked["data"]["kind"]) == (2, "consent")


def test_a_page_cannot_say_who_is_calling(web):
    assert web.post("/call", json={**CALL, "caller": {}}).status_code == 400
    assert web.post("/call", content=b"\xff").status_code == 400
    assert web.get("/panels/nothing").status_code == 404


def test_a_closed_stream_is_released(served, web):
    box, _ = served
    service = psutil.Process(box.json("service", "status")["pid"])
    with web.stream("POST", "/stream", json={"name": "overview.watch"}) as response:
        lines = response.iter_lines()
        assert json.loads(next(lines))["item"]["workers"] == []
        held = len(service.net_connections("all"))
    wait_until(lambda: len(service.net_connections("all")) < held)


@pytest.mark.parametrize("marker", ["CLAUDECODE", "CLIWORKER_WORKER"])
def test_a_model_or_a_worker_gets_no_address(served, marker):
    done = served[0].cliworker("panel", "--no-open", env={marker: "1"})
    assert (done.returncode, done.stdout) == (2, "")
    assert "Only a person" in done.stderr


def test_a_taken_port_is_refused(served):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = served[0].cliworker("panel", "--no-open", f"--port={taken.getsockname()[1]}")
    assert done.returncode == 2
    assert "Cannot listen on port" in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="It needs a shell, and file modes.")
def test_the_token_reaches_the_browser_in_a_private_file(served):
    box, _ = served
    seen = box.tmp / "seen"
    environment = box.env | {"BROWSER": shlex.join(["sh", "-c", f'echo "$0" > {seen}', "%s"])}
    command = [sys.executable, "-m", "cliworker", "panel", "--json"]
    with subprocess.Popen(
        command, env=environment, cwd=box.project, stdout=subprocess.PIPE
    ) as panel:
        try:
            url = json.loads(panel.stdout.readline())["url"]
            opened = wait_until(lambda: seen.exists() and seen.read_text().strip())
            file = Path(url2pathname(urlsplit(opened).path))
            assert url in file.read_text()
            assert stat.S_IMODE(file.stat().st_mode) == 0o600
        finally:
            panel.terminate()
    assert not file.exists()
