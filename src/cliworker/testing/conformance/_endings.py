"""Turns that do not complete."""

import threading

import psutil

from cliworker.testing.conformance._rig import Json, Rig, ended
from cliworker.testing.model import Empty, Hang, RateLimited, Say, Step, Unauthorized
from cliworker.testing.sandbox import is_alive, wait_until

_SECONDS = "987.654"
"""Marks the command. A process id from inside a CLI's sandbox would mean nothing outside."""


class Endings:
    def test_an_empty_reply_is_never_completed(self, rig: Rig) -> None:
        result = _whatever_is_asked(rig, Empty())
        # Some CLIs retry an empty reply, and then call it an error themselves.
        assert result["reason"] in ("empty-reply", "cli-error"), result
        assert not (result["reply"] or "").strip()

    def test_a_cut_reply_is_never_completed(self, rig: Rig) -> None:
        cut = Say("The first half", stop="length")
        result = ended(_whatever_is_asked(rig, cut), "incomplete", "truncated")
        assert cut.text in result["reply"]
        ended(rig.followup(result["worker"], rig.script(Say("The rest."))), "completed")

    def test_a_cut_reply_that_the_cli_continues_is_whole(self, rig: Rig) -> None:
        cut, rest = Say(f"Part {rig.unique()} begins", stop="length"), Say(" and here it ends.")
        result = rig.shared(rig.script(lambda seen: rest if cut.text in seen.text else cut))
        assert cut.text in result["reply"]
        if rest.text.strip() in result["reply"]:
            ended(result, "completed")
        else:
            ended(result, "incomplete", "truncated")

    def test_a_reply_that_a_filter_stopped_is_never_completed(self, rig: Rig) -> None:
        result = _whatever_is_asked(rig, Say("Up to here", stop="refusal"))
        assert result["reason"] in ("refusal", "cli-error"), result

    def test_a_rejected_login_blocks_within_20_seconds(self, rig: Rig) -> None:
        result = ended(_whatever_is_asked(rig, Unauthorized()), "blocked", "needs-login")
        assert result["seconds"] < 20
        assert not result["reply"]

    def test_a_rate_limit_blocks_and_is_not_offered_as_the_reply(self, rig: Rig) -> None:
        assert not ended(_whatever_is_asked(rig, RateLimited()), "blocked", "quota")["reply"]

    def test_stop_leaves_no_process(self, rig: Rig) -> None:
        shell = rig.subject.shell
        long = f"(sleep {_SECONDS} &); sleep {_SECONDS}"
        prompt = rig.script(shell(long) if shell else Hang(threading.Event()), Say("Done."))
        worker = rig.shared(prompt, "--detach")["worker"]
        rig.request(prompt)
        wait_until(lambda: not shell or len(_sleepers(rig)) >= 2)
        sleepers = _sleepers(rig)
        rig.succeed("stop", worker)
        assert [pid for pid in sleepers if is_alive(pid)] == []
        ended(rig.wait(worker), "stopped")


def _whatever_is_asked(rig: Rig, step: Step) -> Json:
    """The step also answers retries, and whatever the CLI says to nudge the model."""
    default, rig.model.default = rig.model.default, step
    try:
        return rig.shared(rig.script(step))
    finally:
        rig.model.default = default


def _sleepers(rig: Rig) -> list[int]:
    found = psutil.process_iter(["cmdline", "cwd"])
    mine = (it for it in found if it.info["cwd"] == str(rig.box.project))
    return [it.pid for it in mine if (it.info["cmdline"] or [])[1:] == [_SECONDS]]
