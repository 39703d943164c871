"""The CLI's own question to the person."""

from cliworker.testing.conformance._rig import Rig, ended
from cliworker.testing.model import Call, Say


class Questions:
    """Add it beside `Conformance` if the CLI has a tool that takes `questions` with `options`."""

    question_tool: str
    question_access = "full"

    def test_its_question_is_put_to_the_person(self, rig: Rig) -> None:
        options = [{"label": it, "description": it} for it in ("Tabs", "Spaces")]
        question = {"question": "Which?", "header": "Style", "options": options}
        ask = Call(self.question_tool, {"questions": [question]})
        worker = rig.shared_worker(self.question_access)
        rig.person.followup(worker, rig.script(ask, lambda seen: Say(seen.tool_results[-1])))
        asked = rig.person.question(worker)
        rig.person.answer(asked, {asked["fields"][0]["id"]: "Spaces"})
        assert "Spaces" in ended(rig.wait(worker), "completed")["reply"]
