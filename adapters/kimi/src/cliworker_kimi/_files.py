"""File access on Kimi's behalf.

Inside a git work tree it writes without asking, even through a link that leads out. When the client
does the writing, as ACP provides, every write can be put to the runtime first.
"""

from pathlib import Path

from cliworker import limits
from cliworker.adapter import RpcError

_NOT_FOUND = -32002
_FAILED = -32603


def read(path: str) -> str:
    """Strictly UTF-8, with line ends as they are: what Kimi reads, it may write back."""
    file = Path(path)
    try:
        if not file.is_file():
            raise RpcError(_NOT_FOUND, f"{path} is not a file")
        if file.stat().st_size > limits.LINE_BYTES:
            raise RpcError(_FAILED, f"{path} is over {limits.LINE_BYTES // limits.MIB} MiB")
        return file.read_bytes().decode()
    except (OSError, ValueError) as error:
        raise RpcError(_FAILED, f"Could not read {path}: {error}") from error


def write(path: str, content: str) -> None:
    try:
        Path(path).write_bytes(content.encode())
    except (OSError, ValueError) as error:
        raise RpcError(_FAILED, f"Could not write {path}: {error}") from error


def refusal(path: str) -> RpcError:
    return RpcError(_FAILED, f"Writing {path} was not allowed")
