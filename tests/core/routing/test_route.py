import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from training.corpus import CLIS, PLAIN, WORKERS, messages

from cliworker.core.known_clis import KNOWN
from cliworker.core.routing import Route, route

seeded = settings(derandomize=True, deadline=None, max_examples=200, database=None)
REQUESTS = [text for text, asks in messages([PLAIN]) if asks != Route()]


def decide(text):
    return route(text, CLIS, WORKERS)


@pytest.mark.parametrize(
    ("text", "clis"),
    [
        ("Codex is good at this. Let it try.", ["codex"]),
        ("Codex 很擅长这个。让它试试。", ["codex"]),
        ("Codex is busy and Claude is idle. Let it try.", ["claude"]),
        ("Codex wrote a script. Ask it to add tests.", ["codex"]),
        ("Codex wrote a script. Use it for the import.", []),
        ("Codex is good at this. Don't let it try.", []),
        ("Codex is good at this. The job is slow. Let it try again.", []),
        ("The codex adapter hangs. Let it try again.", []),
    ],
)
def test_a_pronoun_means_the_last_name_unless_it_may_mean_something_else(text, clis):
    assert decide(text).clis == clis


@pytest.mark.parametrize("cli", KNOWN.values(), ids=KNOWN)
def test_a_known_cli_answers_to_every_spelling_without_being_configured(cli):
    for spelling in (cli.name, *cli.aliases):
        assert route(f"Ask {spelling.upper()} to review this", {}).clis == [cli.name]
        assert route(f"讓{spelling}檢查一下", {}).clis == [cli.name]


@pytest.mark.parametrize("name", ["Google Gemini", "Google's Gemini", "谷歌的 Gemini", "gemini3"])
def test_a_name_may_carry_its_maker_or_version(name):
    assert decide(f"ask {name} to review this").clis == ["gemini"]


def test_a_declared_alias_beats_a_known_alias_but_not_a_name():
    clis = {"mine": ["glm", "codex", "", "  "]}
    assert route("ask glm and codex to review", clis).clis == ["mine", "codex"]


def test_a_second_account_does_not_swallow_the_verb_after_a_name():
    assert decide("Have Codex work out the cause").clis == ["codex"]
    assert decide("Have codex-work find the cause").clis == ["codex-work"]


def test_a_circled_number_is_no_part_of_a_name():
    assert decide("①codex，帮我修一下这个回归").clis == ["codex"]


@pytest.mark.parametrize("worker", ["review", "backend", "tests", "payments", "测试"])
def test_a_worker_called_by_a_plain_word_is_asked_only_when_addressed(worker):
    assert route(f"ask {worker} to add an example", {}, [worker]) == Route(workers=[worker])
    assert route(f"ask Codex to fix the {worker} page", {}, [worker]) == Route(["codex"])
    assert route(f"{worker} failed again, find out why", {}, [worker]) == Route()


def test_a_slip_between_two_names_is_not_guessed():
    assert route("ask aides to review", {"aider": [], "aided": []}) == Route()


def test_a_worker_keeps_its_own_spelling_among_many():
    workers = {f"job-{number}" for number in range(10_000)} | {"API v2.1"}
    found = route("tell job-9999 and api V2.1 to stop", {}, workers)
    assert found == Route(workers=["job-9999", "API v2.1"])


def test_a_message_saved_on_windows_reads_the_same():
    assert decide("\ufeffPlan:\r\n- ask Codex\r\n- ask Claude\r\n").clis == ["codex", "claude"]


@pytest.mark.parametrize(
    "filler",
    [
        "a",
        " ",
        "\n",
        "`",
        "'a ",
        "「",
        "<pre>",
        "/* ",
        "a-",
        "a.",
        "\u0301",
        "让",
        "codex, ",
        "if pi ",
        "codex it it it it. ",
    ],
)
def test_a_request_is_found_before_a_megabyte_of_anything(filler):
    text = "Ask Claude to read this.\n" + filler * (1_000_000 // len(filler.encode()))
    assert decide(text).clis == ["claude"]


def test_a_request_is_found_after_a_paste_full_of_names():
    assert decide("codex crashed\n" * 5_000 + "Ask Claude why.").clis == ["claude"]


def test_a_message_that_names_nothing_loads_no_heavy_library():
    code = (
        "import json, sys; from cliworker.core.routing import route;"
        "route('fix the bug', {}); print(json.dumps(list(sys.modules)))"
    )
    modules = json.loads(subprocess.check_output([sys.executable, "-c", code]))
    assert not {"numpy", "rapidfuzz", "pydantic"} & set(modules)


@seeded
@given(st.lists(st.text() | st.sampled_from(REQUESTS)), st.lists(st.text(max_size=5)))
def test_any_text_and_any_names_give_a_route(pieces, names):
    found = route("".join(pieces), dict.fromkeys(names, names), names)
    assert set(found.clis) <= {*KNOWN, *names}
    assert set(found.workers) <= set(names)
    assert len(found.clis) == len(set(found.clis))


@seeded
@given(
    st.sampled_from([text for text in REQUESTS if "`" not in text and "\n" not in text]),
    st.sampled_from(['"{}"', "“{}”", "「{}」", "`{}`", "```\n{}\n```", "> {}", "[cliworker] {}"]),
)
def test_a_quoted_request_never_routes(request_text, marks):
    assert decide(marks.format(request_text)) == Route()
