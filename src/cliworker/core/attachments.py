"""Files, folders, logs and images, as a worker is shown them."""

import hashlib
import os
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from cliworker import limits
from cliworker.adapter.turn import Image
from cliworker.model.errors import Refused
from cliworker.text import decode, fenced
from cliworker.workspace.paths import shown

_LOG = re.compile(r"\.(log(\.\d+)?|out|err)$", re.IGNORECASE)
_UNLISTED = {".git", "node_modules", "__pycache__", ".venv"}
_IMAGE_TYPES = {
    "png": re.compile(rb"\x89PNG\r\n"),
    "jpeg": re.compile(rb"\xff\xd8\xff"),
    "gif": re.compile(rb"GIF8[79]a"),
    "webp": re.compile(rb"RIFF....WEBP", re.DOTALL),
}


def read_attachment(path: Path, label: str) -> str | bytes:
    """A folder's listing or a log's end as a finished section; any other file's bytes."""
    try:
        if path.is_dir():
            return _folder_section(path, label)
        if not path.is_file():
            raise Refused(f"{label} is neither a file nor a folder.")
        with path.open("rb") as file:
            if _LOG.search(path.name) and (size := path.stat().st_size) > limits.LOG_TAIL_BYTES:
                file.seek(-limits.LOG_TAIL_BYTES, os.SEEK_END)
                return _log_section(file.read(limits.LOG_TAIL_BYTES), size, label)
            return file.read(limits.IMAGE_BYTES + 1)
    except OSError as error:
        raise Refused(f"Cannot read {label}: {error.strerror}.") from None


def image_type(data: bytes) -> str | None:
    return next((kind for kind, start in _IMAGE_TYPES.items() if start.match(data)), None)


def keep_image(data: bytes, label: str, folder: Path) -> Image:
    """A copy, so that a queued run sends what was attached, whatever becomes of the file."""
    kind = image_type(data)
    if kind is None:
        raise Refused(f"{label} is not a PNG, JPEG, GIF or WebP image.")
    if len(data) > limits.IMAGE_BYTES:
        raise Refused(f"{label} is over the limit of {limits.IMAGE_BYTES // limits.MIB} MiB.")
    folder.mkdir(mode=0o700, exist_ok=True)
    path = folder / f"{hashlib.sha256(data).hexdigest()[:32]}.{kind}"
    path.touch(mode=0o600)  # This also tells the daily tidying that it is in use.
    if path.stat().st_size != len(data):
        path.write_bytes(data)
    return Image(path, f"image/{kind}")


def text_section(data: bytes, label: str) -> str:
    if len(data) > limits.FILE_BYTES:
        limit = f"{limits.FILE_BYTES // 1024} KiB"
        raise Refused(f"{label} is over the limit of {limit}. Name it in the prompt instead.")
    text = decode(data, label)
    if "\0" in text:
        raise Refused(f"{label} is not text. Name it in the prompt instead, or save it as UTF-8.")
    return section(f"File: {label}", text)


def section(heading: str, text: str) -> str:
    return f"# {shown(heading)}\n{fenced(text)}"


def _log_section(tail: bytes, size: int, label: str) -> str:
    if b"\0" in tail:
        raise Refused(f"{label} is not UTF-8 text. Save it as UTF-8.")
    tail = tail.partition(b"\n")[2] or tail
    heading = f"Log: {label} (its last {len(tail):,} of {size:,} bytes)"
    return section(heading, tail.decode(errors="replace").replace("\r\n", "\n"))


def _folder_section(folder: Path, label: str) -> str:
    names = list(islice(_walk(folder), limits.FOLDER_ENTRIES + 1))
    heading = f"Folder: {label}"
    if len(names) > limits.FOLDER_ENTRIES:
        heading += f" (its first {limits.FOLDER_ENTRIES:,} files)"
    return section(heading, "\n".join(names[: limits.FOLDER_ENTRIES]))


def _walk(folder: Path) -> Iterator[str]:
    for parent, folders, files in os.walk(folder):
        unlisted = [f"{name}/ (not listed)" for name in folders if name in _UNLISTED]
        folders[:] = sorted(set(folders) - _UNLISTED)
        prefix = "" if parent == str(folder) else f"{Path(parent).relative_to(folder).as_posix()}/"
        yield from (shown(prefix + name) for name in sorted([*files, *unlisted]))
