from types import SimpleNamespace

from cliworker.adapter.blocked import BlockedCommands


def test_only_what_the_sandbox_stopped_and_nobody_was_asked_about_is_listed():
    blocked, listed = BlockedCommands(), []
    blocked.failed("1", "pytest", "2 failed")
    blocked.failed("2", "cd src && git commit", "index.lock: Read-only file system")
    blocked.failed("3", "touch /etc/x", "touch: Operation not permitted")
    blocked.asked("git commit")
    blocked.report(SimpleNamespace(denial=lambda *denial: listed.append(denial)))
    assert listed == [("touch /etc/x", "3")]
