from cliworker_opencode._session import _Call


def test_another_tools_files_are_not_read_as_a_patch():
    call = _Call("1")
    call.merge({"kind": "other", "rawInput": {"files": ["a.txt"]}})
    assert call.paths == []
