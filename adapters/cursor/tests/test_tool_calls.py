from cliworker_cursor._session import _Call


def test_a_tools_output_may_be_plain_text():
    call = _Call("1")
    call.merge({"status": "completed", "rawOutput": "Found."})
    assert (call.status, call.output) == ("done", "Found.")
