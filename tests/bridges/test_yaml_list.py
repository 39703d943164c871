import pytest

from cliworker import Refused
from cliworker.bridges.yaml_list import YamlList

ROW = {"id": "ours", "path": 'C:\\Users\\李 "😀"\\#x'}


@pytest.fixture
def rows(tmp_path):
    return YamlList(tmp_path / "a.yml", (), lambda item: "ours" in dict(item).values())


@pytest.fixture
def names(tmp_path):
    return YamlList(tmp_path / "a.yml", ("plugins", "enabled"), lambda item: item == "ours")


@pytest.mark.parametrize(
    "text",
    [
        "# mine\n- id: a  # why\n  config: !!js process.env.X\n\n# the end\n",
        "\ufeff- id: 甲\r\n  config: !other {x: 1}\r\n",
        "---\n  - id: a\n    text: |\n      - not an item\n",
        '[{"id": "a"}]\n',
        "[\n  {id: a}, # why\n]",
        "# none yet\n[]\n",
        "- &a {id: a}\n- *a\n",
    ],
)
def test_a_row_comes_and_goes_without_a_trace(rows, text):
    added = rows.put(text, ROW)
    assert rows.find(added) == ROW
    assert rows.put(added, ROW) == added
    assert rows.remove(rows.put(added, {**ROW, "path": "elsewhere"})) == text
    assert added.count("\r") in (0, added.count("\n"))


def test_a_row_that_was_rewritten_as_a_block_is_still_ours(rows):
    text = "- id: a\n- id: ours\n  path: old\n# about b\n- id: b\n"
    assert rows.find(rows.put(text, ROW)) == ROW
    assert rows.remove(text) == "- id: a\n# about b\n- id: b\n"


@pytest.mark.parametrize("text", ["", "# nothing yet", "---\n"])
def test_a_list_that_loses_its_last_item_is_still_a_list(rows, text):
    assert rows.remove(rows.put(text, ROW)).split() == [*text.split(), "[]"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "plugins: {enabled: [ours]}\n"),
        ("{}", "{plugins: {enabled: [ours]}}"),
        ("a: 1 # why", "a: 1 # why\nplugins: {enabled: [ours]}\n"),
        ("plugins:\na: 1\n", "plugins: {enabled: [ours]}\na: 1\n"),
        ("plugins:\n  other: 1\n", "plugins:\n  enabled: [ours]\n  other: 1\n"),
        ("plugins:\n  enabled: null\n", "plugins:\n  enabled: [ours]\n"),
        ("plugins:\n  enabled: [a]\n", "plugins:\n  enabled: [ours, a]\n"),
        ("plugins:\n  enabled:\n  - a\nb: 1\n", "plugins:\n  enabled:\n  - ours\n  - a\nb: 1\n"),
    ],
)
def test_missing_keys_are_made(names, before, after):
    assert names.put(before, "ours") == after
    assert names.find(names.remove(after)) is None


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("plugins:\n  enabled:\n  - ours\n", "plugins:\n  enabled:\n    []\n"),
        ("plugins: {enabled: [a, ours]}", "plugins: {enabled: [a, ]}"),
    ],
)
def test_a_name_that_someone_else_wrote_is_removed(names, before, after):
    assert names.remove(before) == after


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (b"a: [", "is not valid YAML"),
        (b"plugins: 3", "should have a list at plugins.enabled"),
        ("a: 1".encode("utf-16"), "is not UTF-8"),
        (b"plugins:\n  enabled: &all\n  - a\n", r"By hand, add plugins: \{enabled: \[ours\]\}"),
    ],
)
def test_what_cannot_be_edited_is_refused(names, text, complaint):
    names.file.write_bytes(text)
    with pytest.raises(Refused, match=complaint):
        names.put(names.read(), "ours")
