"""Native sessions: resumed, lost, adopted and forked."""

from cliworker.testing.conformance._rig import Json, Rig, ended, refused
from cliworker.testing.model import Request, Say


class Sessions:
    def test_a_restart_keeps_the_session_the_model_and_the_effort(self, rig: Rig) -> None:
        first, second = rig.script(Say("Noted.")), rig.script(Say("I remember."))
        began = ended(rig.run(first, *_selection(rig)), "completed")
        assert _is_selected(rig, rig.request(first))
        rig.stop_service()
        if not rig.capabilities.resume:
            _assert_cannot_resume(rig, began)
            return
        resumed = ended(rig.followup(began["worker"], second), "completed")
        assert resumed["session"] == began["session"]
        assert resumed["reply"].strip() == "I remember."
        assert first in rig.request(second).text
        assert _is_selected(rig, rig.request(second))

    def test_an_unknown_session_is_never_replaced_silently(self, rig: Rig) -> None:
        began = ended(rig.shared(rig.script(Say("Noted."))), "completed")
        rig.lose_session(began["worker"])
        if not rig.capabilities.resume:
            _assert_cannot_resume(rig, began)
            return
        prompt = rig.script(Say("Who are you?"))
        ended(rig.followup(began["worker"], prompt), "failed", "session-lost")

    def test_an_effort_that_the_cli_lacks_is_refused(self, rig: Rig) -> None:
        options = [*_selection(rig)[:2], "--effort", "heroic", "--access", rig.widest]
        assert "effort" in refused(rig.box.cliworker("run", rig.name, "Hello.", *options))

    def test_a_fork_remembers_and_leaves_the_original_alone(self, rig: Rig) -> None:
        before, in_fork, after = (rig.script(Say("Noted.")) for _ in range(3))
        original = ended(rig.shared(before), "completed")
        if not rig.capabilities.fork:
            assert "fork" in refused(rig.box.cliworker("fork", original["worker"]))
            return
        rig.succeed("fork", original["worker"], "--name", "forked")
        forked = ended(rig.followup("forked", in_fork), "completed")
        assert forked["session"] not in (None, original["session"])
        assert before in rig.request(in_fork).text
        assert ended(rig.shared(after), "completed")["session"] == original["session"]
        assert in_fork not in rig.request(after).text

    def test_an_adopted_session_comes_with_its_history(self, rig: Rig) -> None:
        if not rig.capabilities.adopt:
            assert rig.name in refused(rig.box.cliworker("adopt", rig.name)).lower()
            return
        first, second = rig.script(Say("An old answer.")), rig.script(Say("A new answer."))
        began = ended(rig.shared(first), "completed")
        rig.disown(began["worker"])
        assert began["session"] in rig.succeed("adopt", rig.name, "--json")
        options = ("--name", "adopted", "--access", rig.widest)
        rig.succeed("adopt", rig.name, began["session"], *options)
        history = "".join(event.get("text") or "" for event in rig.events("adopted"))
        assert first in history
        assert "An old answer." in history
        result = ended(rig.followup("adopted", second), "completed")
        assert (result["session"], result["reply"].strip()) == (began["session"], "A new answer.")
        assert first in rig.request(second).text


def _selection(rig: Rig) -> list[str]:
    subject = rig.subject
    assert bool(subject.effort) == rig.capabilities.efforts, (
        "Give `effort` if efforts are declared."
    )
    chosen = {"--model": subject.model, "--effort": subject.effort}
    return [word for flag, value in chosen.items() if value for word in (flag, value)]


def _is_selected(rig: Rig, request: Request) -> bool:
    subject = rig.subject
    if subject.selected:
        return subject.selected(request)
    return subject.model in (None, request.model) and subject.effort in (None, request.effort)


def _assert_cannot_resume(rig: Rig, began: Json) -> None:
    done = rig.box.cliworker("followup", began["worker"], "Go on.")
    assert done.returncode != 0
    assert "--new-session" in done.stdout + done.stderr
