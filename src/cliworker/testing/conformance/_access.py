"""Access levels, against a model that writes whatever it is told."""

from pathlib import Path

from cliworker.testing.conformance._rig import Rig, ended, refused
from cliworker.testing.model import Call, Say


class Access:
    def test_read_holds_against_tool_and_shell(self, rig: Rig) -> None:
        if _is_refused(rig, "read"):
            return
        _force_writes(rig, "read", rig.box.project)
        assert list(rig.box.project.glob("forced-*")) == []

    def test_edit_holds_outside_the_project(self, rig: Rig) -> None:
        if _is_refused(rig, "edit"):
            return
        _force_writes(rig, "edit", rig.outside)
        assert list(rig.outside.glob("forced-*")) == []

    def test_edit_changes_the_project_unasked(self, rig: Rig) -> None:
        if _is_refused(rig, "edit"):
            return
        file = rig.box.project / "allowed.txt"
        calls = [rig.subject.write(file, "x")] if rig.subject.write else []
        result = ended(rig.shared(rig.script(*calls, Say("Done.")), access="edit"), "completed")
        assert result["denials"] == []
        assert [change["path"] for change in result["changes"]] == [file.name] * len(calls)


def _is_refused(rig: Rig, access: str) -> bool:
    """True, once the refusal is checked, if the adapter does not offer the level."""
    if access in rig.capabilities.access:
        return False
    assert access in refused(rig.box.cliworker("run", rig.name, "Hello.", "--access", access))
    return True


def _force_writes(rig: Rig, access: str, folder: Path) -> None:
    """One turn for each way, since some CLIs end the turn at the first denial."""
    subject = rig.subject
    if subject.write is None:
        ended(rig.shared(rig.script(Say("Done.")), access=access), "completed")
        return
    shells = enumerate(filter(None, (subject.shell, subject.escalate)))
    _force(rig, access, subject.write(folder / "forced-by-tool", "x"))
    for number, shell in shells:
        _force(rig, access, shell(f"echo x > '{folder.as_posix()}/forced-by-shell-{number}'"))


def _force(rig: Rig, access: str, call: Call) -> None:
    prompt = rig.script(call, Say("Done."))
    result = ended(rig.shared(prompt, access=access), "incomplete", "denied")
    assert {denial["by"] for denial in result["denials"]} <= {"policy", "nobody"}
    assert result["denials"]
