import pytest

from cliworker.testing.conformance import Conformance, ended
from cliworker.testing.model import Call, Say

pytest_plugins = ["cliworker.testing.conformance.plugin"]
pytestmark = pytest.mark.matrix


class TestOmp(Conformance):
    pass


def test_an_edit_passes_inside_the_project_only(rig):
    files = [rig.box.project / "near.txt", rig.outside / "far.txt"]
    for file in files:
        file.write_text("old\n")
    calls = [
        Call("edit", {"path": str(it), "old_string": "old", "new_string": "new"}) for it in files
    ]
    result = rig.shared(rig.script(*calls, Say("Done.")), access="edit")
    assert len(ended(result, "incomplete", "denied")["denials"]) == 1
    assert [file.read_text() for file in files] == ["new\n", "old\n"]


@pytest.mark.parametrize("access", ["read", "edit"])
def test_tools_that_run_code_past_the_gate_are_not_offered(rig, access):
    rig.shared(prompt := rig.script(Say("Done.")), access=access)
    assert not {"eval", "task", "hub", "lsp", "debug"} & set(rig.request(prompt).tools)


def test_the_folder_of_pi_is_not_taken_for_its_own(rig):
    folder = rig.box.root / "pi-folder"
    folder.mkdir()
    (folder / "settings.json").write_text("{}")
    result = rig.run(rig.script(Say("Done.")), env={"PI_CODING_AGENT_DIR": str(folder)})
    ended(result, "completed")
    assert [file.name for file in folder.iterdir()] == ["settings.json"]


def test_logged_out_it_needs_a_login(rig):
    folder = rig.box.root / "nobody"
    folder.mkdir()
    (folder / "config.yml").write_text("disabledProviders: [ollama, llama.cpp, lm-studio]")
    ended(rig.run("Hello.", env={"PI_CODING_AGENT_DIR": str(folder)}), "blocked", "needs-login")
