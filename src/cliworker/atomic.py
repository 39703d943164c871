"""Replacing a small file, so that a reader or a crash finds the old or the new.

Every hook imports this, so it avoids even pathlib and tempfile.
"""

import os
import stat


def replace_file(path: str | os.PathLike[str], content: bytes, *, keep_mode: bool = False) -> None:
    """A symlink stays a symlink. The file is private, unless it exists and is to keep its mode."""
    target = os.path.realpath(path)
    folder, name = os.path.split(target)
    os.makedirs(folder, mode=0o700, exist_ok=True)
    draft = os.path.join(folder, f".{name}.{os.urandom(6).hex()}")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(content)
        if keep_mode and os.path.exists(target):
            os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
        os.replace(draft, target)
    finally:
        if os.path.exists(draft):
            os.unlink(draft)
