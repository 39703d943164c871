"""This platform's implementation of process trees."""

import sys

if sys.platform == "linux":
    from .linux import Tree, adopt_orphans, end_marked, inside_worker
elif sys.platform == "win32":
    from .windows import Tree, adopt_orphans, end_marked, inside_worker
else:
    from .macos import Tree, adopt_orphans, end_marked, inside_worker

__all__ = ["Tree", "adopt_orphans", "end_marked", "inside_worker"]
