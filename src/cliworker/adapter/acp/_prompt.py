"""The content blocks of a prompt."""

from collections.abc import Sequence
from pathlib import Path

from cliworker.adapter.channel import Message
from cliworker.adapter.project import project_folders, quote_instructions, read_instructions
from cliworker.adapter.turn import Prompt

READ_ONLY = {
    "type": "text",
    "text": "\n\nThis task is read-only. Every edit and every shell command will be refused, "
    "so use only your tools for reading and searching.",
}


def blocks(prompt: Prompt) -> list[Message]:
    images = [
        {"type": "image", "mimeType": image.media_type, "data": image.base64()}
        for image in prompt.images
    ]
    return [{"type": "text", "text": prompt.literal}, *images]


def instructions(directory: Path, names: Sequence[str]) -> list[Message]:
    if not names:
        return []
    folders = project_folders(directory)
    # Keyed by text, since one name is often a link to another.
    files = {
        text: folder / name
        for folder in folders
        for name in names
        if (text := read_instructions(folder / name, folders[0]))
    }
    quoted = quote_instructions((file, text) for text, file in files.items())
    return [{"type": "text", "text": f"\n\n{quoted}"}] if files else []
