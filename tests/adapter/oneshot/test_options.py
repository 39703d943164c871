import pytest
from hypothesis import given
from hypothesis import strategies as st

from cliworker.adapter.oneshot.arguments import fill
from cliworker.adapter.oneshot.options import JsonRecipe, TextRecipe
from cliworker.adapter.oneshot.paths import find_all
from cliworker.validation import Invalid, validate


@pytest.mark.parametrize(
    ("recipe", "table", "message"),
    [
        (TextRecipe, {"args": {"base": ["{model}"]}}, "args.base: {model} is no placeholder here"),
        (TextRecipe, {"args": {"model": ["-m"]}}, "args.model: it must contain {model}"),
        (TextRecipe, {"args": {"base": "-p"}}, "args.base: .*list"),
        (TextRecipe, {"args": {"resume": ["{session}"]}}, "args: resume .*output.session_pattern"),
        (TextRecipe, {"output": {"session_pattern": "id"}}, "session_pattern: .*one capture group"),
        (TextRecipe, {"output": {"text_pattern": "("}}, "text_pattern: .*no regular expression"),
        (TextRecipe, {"output": {"text": "result"}}, "output.text: unknown key"),
        (TextRecipe, {"access": {"write": []}}, "access.write"),
        (TextRecipe, {"models": {"command": []}}, "models.command"),
        (JsonRecipe, {"output": {}}, "output.text: Field required"),
    ],
)
def test_a_mistake_is_named_by_key_and_cause(recipe, table, message):
    with pytest.raises(Invalid, match=message):
        validate(recipe, table)


@pytest.mark.parametrize(
    ("path", "found"),
    [("a.0.b", [1]), ("a.-1.b", [2]), ("a.*.b", [1, 2]), ("a.2", []), ("a.-3", []), ("a.b", [])],
)
def test_paths_reach_into_lists(path, found):
    assert find_all({"a": [{"b": 1}, {"b": 2}]}, path) == found


@given(st.lists(st.sampled_from(["{prompt}", "{cwd}", "{x}", "\\1", "\\", "{", "é"])).map("".join))
def test_a_value_is_never_expanded(prompt):
    assert fill(["{prompt}|{cwd}"], {"prompt": prompt, "cwd": "here"}) == [f"{prompt}|here"]
