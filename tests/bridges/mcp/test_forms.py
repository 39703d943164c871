from cliworker.bridges.mcp.forms import form
from cliworker.model.question import Field, Form, Option


def test_line_breaks_stay_visible_where_the_detail_is_a_fields_description():
    decision = Field(id="decision", label="Allow it?", options=[Option(value="deny", label="Deny")])
    asked = Form(kind="approval", title="Run it?", detail="cd a\nrm\tb", fields=[decision])
    clipped = form(asked, clips_messages=True).requested_schema["properties"]["decision"]
    assert clipped["description"] == "cd a ↵ rm b"
    assert form(asked, clips_messages=False).message.endswith(asked.detail)
