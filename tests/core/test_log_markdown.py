from markdown_it import MarkdownIt

from cliworker.testing.agent import say, script, shell, thought

HOSTILE = "```\n# Heading\n<script>x</script> ![](//a.invalid/b)\n``\x1b[0m``\n[link](b)"


def test_an_export_has_our_headings_and_nothing_of_the_workers_as_markup(box):
    box.json("run", "fake", script(thought("Hmm"), shell("echo '<b>'"), say(HOSTILE)))
    box.json("followup", "fake-1", "*again*", "--accept", "<i>")
    exported = box.cliworker("log", "fake-1", "--markdown").stdout
    tokens = MarkdownIt().parse(exported)
    assert [it.content for it in tokens if it.type == "inline"] == [
        *("`fake-1`", "Run 1", "**Prompt**", "**Steps**", "**Reply**", "**Result**"),
        *("Run 2", "**Prompt**", "**Also told**", "**Reply**", "**Result**"),
    ]
    assert HOSTILE.replace("\x1b[0m", "") + "\n" in [it.content for it in tokens]
    assert "**Reasoning**" in box.cliworker("log", "fake-1", "--markdown", "--raw").stdout
