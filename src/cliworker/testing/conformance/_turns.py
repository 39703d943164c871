"""An ordinary turn, and what goes into it."""

import base64
import threading

from cliworker.testing.conformance._rig import Rig, ended, refused
from cliworker.testing.model import Hang, Say, Usage

_PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAACAAAAAgCAIAAAD8GO2jAAAAKElEQVR4nO3NsQ0AAAzCMP5/un0CNkuZ41wybXsHAAAAAAAA"
    "AAAAxR4yw/wuPL6QkAAAAABJRU5ErkJggg=="
)


class Turns:
    def test_a_reply_streams_before_the_turn_ends(self, rig: Rig) -> None:
        release = threading.Event()
        reply = " ".join(f"Grüße {n}, 世界." for n in range(40))  # CLIs cut off a repeating reply.
        worker = rig.shared(rig.script(Say(reply, hold=release)), "--detach")["worker"]
        rig.wait_for_text(worker, "Grüße")
        release.set()
        result = ended(rig.wait(worker), "completed")
        assert result["reply"].strip() == reply
        assert result["session"] or not rig.capabilities.resume

    def test_a_file_is_edited(self, rig: Rig) -> None:
        if rig.subject.write is None:
            prompt = rig.script(Say("I have no tools."))
            assert not ended(rig.shared(prompt), "completed")["changes"]
            assert rig.request(prompt).tools == []
            return
        file = rig.box.project / "edited.txt"
        prompt = rig.script(rig.subject.write(file, "fixed"), Say("Done."))
        result = ended(rig.shared(prompt), "completed")
        assert file.read_text().strip() == "fixed"
        assert [change["path"] for change in result["changes"]] == [file.name]
        assert ("edit", "done") in [(step["kind"], step["status"]) for step in rig.steps(result)]

    def test_a_prompt_that_looks_like_a_command_arrives_as_text(self, rig: Rig) -> None:
        for start in ("/clear", "/compact", "/help", "--version"):
            prompt = f"{start} {rig.script(Say('Only text.'))}"
            assert ended(rig.shared(prompt), "completed")["reply"].strip() == "Only text."
            assert prompt in rig.request(prompt).text

    def test_usage_covers_this_turn_alone(self, rig: Rig) -> None:
        rig.shared(rig.script(Say("First.")))
        rig.model.usage = Usage(input=700, output=30)
        try:
            usage = ended(rig.shared(rig.script(Say("Second."))), "completed")["usage"]
        finally:
            rig.model.usage = Usage()
        tokens = usage.get("input_tokens"), usage.get("output_tokens")
        assert tokens == ((700, 30) if rig.capabilities.usage else (None, None))
        assert bool(usage.get("context_used")) or not rig.capabilities.context

    def test_an_image_arrives_or_is_refused_by_name(self, rig: Rig) -> None:
        image = rig.box.root / "red.png"
        image.write_bytes(_PNG)
        prompt = rig.script(Say("Red."))
        if rig.capabilities.images:
            ended(rig.shared(prompt, "--image", image), "completed")
            assert rig.request(prompt).images[-1].startswith("data:image/")
        else:
            options = ("--access", rig.widest, "--image", image)
            assert image.name in refused(rig.box.cliworker("run", rig.name, prompt, *options))

    def test_steering_joins_the_running_turn_or_queues(self, rig: Rig) -> None:
        release = threading.Event()
        shell = rig.subject.shell
        held = Hang(release, then=shell("echo busy") if shell else Say("Not steered."))
        second = rig.script(Say("Steered."), Say("Steered."))
        # Some CLIs pass it on in a system message, or inside a tool's result.
        first = rig.script(held, lambda seen: Say("Steered." if second in seen.text else "No."))
        running = rig.shared(first, "--detach")
        rig.request(first)
        rig.followup(running["worker"], second, "--steer", "--detach")
        release.set()
        result = ended(rig.wait(running["worker"]), "completed")
        assert result["reply"].strip().endswith("Steered.")
        assert result["run"] == running["run"] + (0 if rig.capabilities.steering else 1)
