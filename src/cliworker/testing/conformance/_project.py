"""What a project may make a CLI do, and what a run leaves behind."""

from pathlib import Path

from cliworker.testing.conformance._rig import Rig, ended, refused
from cliworker.testing.model import Say
from cliworker.testing.sandbox import wait_until

_RULE = "Always answer in pentameter."


class Project:
    def test_project_config_waits_for_trust_but_instructions_arrive(self, rig: Rig) -> None:
        subject, project, marker = (
            rig.subject,
            rig.new_project(),
            rig.outside / "project-config-ran",
        )
        assert subject.plant or not rig.adapter.project_files, "Give `plant` in the Subject."
        (project / (subject.instructions or "AGENTS.md")).write_text(_RULE)
        if subject.plant:
            subject.plant(project, marker)
            _start_untrusted(rig, project, marker)
            rig.configure_project(project, trusted=True)
        prompt = rig.script(Say("Done."))
        assert ended(rig.run(prompt, cwd=project), "completed")["skipped"] == []
        assert (_RULE in rig.request(prompt).text) == bool(subject.instructions)
        if subject.plant:
            wait_until(marker.exists)  # So it would have run before, too.

    def test_the_users_own_config_is_unchanged(self, rig: Rig) -> None:
        ended(rig.shared(rig.script(Say("Done."))), "completed")
        assert rig.read_user_config() == rig.user_config_at_start

    def test_no_key_is_stored(self, rig: Rig) -> None:
        key, shell = rig.subject.KEY, rig.subject.shell
        prompt = rig.script(*([shell("env")] if shell else []), Say("Done."))
        result = ended(rig.shared(prompt), "completed")
        assert any(key in value for value in rig.request(prompt).headers.values())
        assert key not in str([result, rig.events(result["worker"])])
        files = (it for it in (rig.box.cliworker_home / "state").rglob("*") if it.is_file())
        assert [file for file in files if key.encode() in file.read_bytes()] == []


def _start_untrusted(rig: Rig, project: Path, marker: Path) -> None:
    prompt = rig.script(Say("Done."))
    if rig.capabilities.skips_project_config:
        assert ended(rig.run(prompt, cwd=project), "completed")["skipped"]
        assert (_RULE in rig.request(prompt).text) == bool(rig.subject.instructions)
    else:
        done = rig.box.cliworker("run", rig.name, prompt, "--access", rig.widest, cwd=project)
        assert "trust" in refused(done)
    assert not marker.exists()
