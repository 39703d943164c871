import pytest

from cliworker.adapter import CliFailure, files


def test_settings_read_as_people_save_them(tmp_path):
    file = tmp_path / "settings.json"
    file.write_bytes(b'\xef\xbb\xbf// Mine\r\n{"url": "http://a/*b*/", /* why */ "c": {"d": 1}}')
    assert files.read(file) == {"url": "http://a/*b*/", "c": {"d": 1}}
    assert (files.peek(file, "c"), files.peek(file, "url"), files.peek(file, "e")) == (
        {"d": 1},
        {},
        {},
    )


@pytest.mark.parametrize("text", ["{", "[1]"])
def test_a_broken_file_is_named_unless_we_only_peek(tmp_path, text):
    file = tmp_path / "settings.json"
    assert files.read(file) == {}
    file.write_text(text)
    assert files.peek(file) == {}
    with pytest.raises(CliFailure, match=r"settings\.json"):
        files.read(file)


def test_a_tail_gives_each_new_line_once_it_is_whole(tmp_path):
    file = tmp_path / "record"
    file.write_bytes(b"old\n")
    tail = files.Tail(file)
    with file.open("ab", buffering=0) as record:
        record.write(b'{"a": 1}\nbro')
        assert [*map(files.parse, tail.lines())] == [{"a": 1}]
        record.write(b"ken\n")
        assert [*map(files.parse, tail.lines())] == [None]
    file.unlink()
    assert [*tail.lines()] == []
