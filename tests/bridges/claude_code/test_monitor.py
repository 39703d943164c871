from cliworker.bridges.claude_code.monitor import as_event


def test_a_long_notice_fits_an_event_and_keeps_its_first_and_last_lines():
    event = as_event(f"Headline\n{'x' * 9000}\nThat was data.")
    lines = event.splitlines()
    assert (lines[0], lines[-1]) == ("Headline", "That was data.")
    assert max(map(len, lines)) <= 500
    assert len(event) <= 3000
