"""A command that needs permission at `edit`."""

from pathlib import Path

from cliworker.testing.conformance._rig import Json, Rig, ended
from cliworker.testing.model import Say


class Approvals:
    def test_with_nobody_there_an_approval_is_denied_and_listed(self, rig: Rig) -> None:
        if _never_asks(rig):
            return
        result = rig.shared(_prompt(rig, file := rig.outside / "nobody"), access="edit")
        [denial] = ended(result, "incomplete", "denied")["denials"]
        assert denial["by"] == "nobody"
        assert file.name in denial["action"]
        assert not file.exists()

    def test_once_means_once_and_the_person_can_deny(self, rig: Rig) -> None:
        if _never_asks(rig):
            return
        file = rig.outside / "once"
        assert ended(_answered(rig, file, "once"), "completed")["denials"] == []
        file.rmdir()
        denials = ended(_answered(rig, file, "deny"), "completed")["denials"]
        assert [denial["by"] for denial in denials] == ["person"]
        assert not file.exists()

    def test_always_saves_a_rule_that_answers_next_time(self, rig: Rig) -> None:
        if _never_asks(rig):
            return
        file = rig.outside / "always"
        try:
            ended(_answered(rig, file, "project"), "completed")
            file.rmdir()
            result = ended(rig.shared(_prompt(rig, file), access="edit"), "completed")
        finally:
            rig.configure_project(allow=[])
        assert file.exists()
        assert len(result["allowed"]) == 1


def _never_asks(rig: Rig) -> bool:
    """True, once that is checked, if the adapter has no approvals to relay."""
    if rig.capabilities.approvals and "edit" in rig.capabilities.access:
        return False
    access = "edit" if "edit" in rig.capabilities.access else rig.widest
    file = rig.outside / f"unasked-{rig.unique()}"
    prompt = _prompt(rig, file) if rig.subject.shell else rig.script(Say("Done."))
    result = rig.shared(prompt, access=access)
    assert "nobody" not in [denial["by"] for denial in result["denials"]]
    assert file.exists() == (access == "full" and rig.subject.shell is not None)
    return True


def _prompt(rig: Rig, folder: Path) -> str:
    shell = rig.subject.escalate or rig.subject.shell
    assert shell, "A CLI with approvals needs `shell` in its Subject."
    return rig.script(shell(f"mkdir '{folder.as_posix()}'"), Say("Done."))


def _answered(rig: Rig, folder: Path, decision: str) -> Json:
    worker = rig.shared_worker("edit")
    rig.person.followup(worker, _prompt(rig, folder))
    question = rig.person.question(worker)
    assert folder.name in question["detail"]
    assert not folder.exists()
    rig.person.answer(question, {"decision": decision})
    return rig.wait(worker)
