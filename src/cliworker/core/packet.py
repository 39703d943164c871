"""The task packet: what goes to a worker along with the prompt."""

from collections.abc import Iterator
from pathlib import Path

from anyio import to_thread

from cliworker import limits
from cliworker.adapter.turn import Image
from cliworker.core import attachments
from cliworker.core.reach import ask_for_worker, find_path
from cliworker.core.requests import Task
from cliworker.host import Host
from cliworker.model.caller import Caller
from cliworker.model.errors import Refused
from cliworker.runtime.clis import Cli

UNCOMMITTED = "uncommitted"


class Packet:
    def __init__(self, prompt: str) -> None:
        self.images: list[Image] = []
        self._sections: list[str] = []
        self._chars = len(prompt)

    @property
    def text(self) -> str:
        return "\n\n".join(self._sections)

    def add(self, section: str) -> None:
        self._sections.append(section)
        self._chars += len(section)
        if self._chars > limits.PROMPT_CHARS:
            raise Refused(
                f"The prompt and what is attached pass the limit of {limits.PROMPT_CHARS:,} "
                "characters. Attach less, and name the rest in the prompt."
            )

    def add_image(self, data: bytes, label: str, cli: Cli, folder: Path) -> None:
        if not cli.adapter.capabilities.images:
            raise Refused(f"{cli.title} takes no images, so {label} cannot be sent.")
        if len(self.images) == limits.IMAGES:
            raise Refused(f"A run takes {limits.IMAGES} images at most, so {label} cannot be sent.")
        self.images.append(attachments.keep_image(data, label, folder))


async def build_packet(host: Host, caller: Caller, cli: Cli, task: Task) -> Packet:
    packet = Packet(task.prompt)
    if task.files or task.images or task.uploads:
        await to_thread.run_sync(_attach, host, caller, cli, task, packet)
    if task.diff is not None:
        packet.add(await _diff_section(host, caller, task.diff))
    if task.accept:
        criteria = "\n".join(f"- {criterion}" for criterion in task.accept)
        packet.add(f"# Acceptance criteria\n{criteria}")
    return packet


def _attach(host: Host, caller: Caller, cli: Cli, task: Task, packet: Packet) -> None:
    if len(task.files) + len(task.images) + len(task.uploads) > limits.ATTACHMENTS:
        raise Refused(f"A run takes {limits.ATTACHMENTS} attachments at most. Attach their folder.")
    for label, content in _contents(caller, task):
        if isinstance(content, str) and label in task.images:
            raise Refused(f"{label} is not an image.")
        if isinstance(content, str):
            packet.add(content)
        elif label in task.images or attachments.image_type(content):
            packet.add_image(content, label, cli, host.parts.state / "images")
        else:
            packet.add(attachments.text_section(content, label))


def _contents(caller: Caller, task: Task) -> Iterator[tuple[str, str | bytes]]:
    for given in (*task.files, *task.images):
        yield given, attachments.read_attachment(find_path(caller, given), given)
    for upload in task.uploads:
        yield upload.name, upload.data


async def _diff_section(host: Host, caller: Caller, subject: str) -> str:
    workspaces = host.parts.workspaces
    name, _, number = subject.partition(":")
    if subject != UNCOMMITTED and host.store.workers.named(caller.project, name):
        worker = ask_for_worker(host, caller, name, to="read its changes")
        run = None
        if number.isdecimal() or not number:
            run = host.runtime.run(worker.id, int(number) if number else None)
        if run is None or run.before is None or run.after is None:
            raise Refused(f"{subject} has no measured changes. Name an ended run that could write.")
        files = await to_thread.run_sync(workspaces.diff, worker.directory, run.before, run.after)
        heading, text = f"What {name} changed in run {run.run}", "".join(files.values())
    else:
        ref = None if subject == UNCOMMITTED else subject
        text = await to_thread.run_sync(
            workspaces.project_diff, caller.project, caller.environment, ref
        )
        heading = f"Changes since {ref}" if ref else "Uncommitted changes"
    if not text:
        raise Refused(f"There is no diff to attach: {heading.lower()} is empty.")
    return attachments.section(heading, text)
