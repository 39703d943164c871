"""Run a command with loopback as its only network, where that can be arranged: as root on Linux.

The tests aim every CLI at a scripted model anyway. This also stops what a CLI tries by itself.
"""

import os
import shutil
import subprocess
import sys


def can_isolate() -> bool:
    if (
        sys.platform != "linux"
        or os.geteuid() != 0
        or not all(map(shutil.which, ("unshare", "ip")))
    ):
        return False
    return subprocess.call(["unshare", "--net", "true"], stderr=subprocess.DEVNULL) == 0


if __name__ == "__main__":
    isolate = ["unshare", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    sys.exit(subprocess.call([*(isolate if can_isolate() else []), *sys.argv[1:]]))
