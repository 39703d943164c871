"""Who is at the other end of a local socket."""

import os
import socket
import struct
import sys
from dataclasses import dataclass

from . import native

# From macOS's <sys/un.h>; the socket module does not have them.
_SOL_LOCAL, _LOCAL_PEERCRED, _LOCAL_PEERPID = 0, 1, 2
_XUCRED_SIZE = 76


@dataclass(frozen=True)
class Peer:
    pid: int | None
    """None where the platform does not tell, or the peer is outside our pid namespace."""
    same_user: bool
    """False unless the kernel vouches for it. Over TCP, as on Windows, a token has to."""


def identify(sock: socket.socket) -> Peer:
    if sys.platform == "win32":
        return Peer(None, same_user=False)
    try:
        pid, uid = _credentials(sock) if sock.family == socket.AF_UNIX else (0, None)
    except OSError:
        pid, uid = 0, None
    return Peer(pid or None, same_user=uid == os.geteuid())


def inside_worker(pid: int) -> bool:
    """Whether a process belongs to a tree that this process started; on Linux, any service's.

    A process that is already gone counts as inside, as long as there is a worker.
    """
    return native.inside_worker(pid)


def worker_may_hold(port: int) -> bool:
    """Whether a local TCP client's port is a worker's, or is closed while there are workers.

    Only Linux can tell. Elsewhere it is false.
    """
    if sys.platform != "linux":
        return False
    from .linux import worker_may_hold

    return worker_may_hold(port)


def _credentials(sock: socket.socket) -> tuple[int, int]:
    if sys.platform == "linux":
        ucred = sock.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, struct.calcsize("iII"))
        pid, uid, _ = struct.unpack("iII", ucred)
    else:
        _, uid = struct.unpack_from(
            "II", sock.getsockopt(_SOL_LOCAL, _LOCAL_PEERCRED, _XUCRED_SIZE)
        )
        pid = sock.getsockopt(_SOL_LOCAL, _LOCAL_PEERPID)
    return pid, uid
