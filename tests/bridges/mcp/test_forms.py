from cliworker.bridges.mcp.forms import form
from cliworker.model.question import Field, Form, Option

DECISION = Field(id="decision", label="Allow it?", options=[Option(value="deny", label="Deny")])


def approval(detail, *, clips_messages):
    asked = Form(kind="approval", title="Run it?", detail=detail, fields=[DECISION])
    shown = form(asked, clips_messages=clips_messages)
    return shown.message, shown.requested_schema["properties"]["decision"].get("description")


def test_a_client_that_cuts_lines_gets_one_line_with_its_breaks_marked():
    assert approval("cd a\nrm\tb", clips_messages=True) == ("Run it? ↵ cd a ↵ rm b", None)
    assert approval("cd a\nrm\tb", clips_messages=False) == ("Run it?\n\ncd a\nrm\tb", None)


def test_a_request_that_may_be_cut_says_where_to_read_it():
    assert "cliworker panel" in approval("word " * 50, clips_messages=True)[1]
