"""What a harness runs, with the arguments: this file, a role, the harness, the config, the state.

Installing copies this file and `inert.py` into the plugin, where they outlive the package. So a
harness still starts, and says nothing, once pip has removed cliworker. Inside a worker likewise.
"""

import os
import sys


def launch(path: str, role: str, *arguments: str) -> None:
    if not os.environ.get("CLIWORKER_WORKER"):
        try:
            from cliworker.bridges.plugin.entry import main
        except ImportError:
            pass
        else:
            main(role, *arguments)
            return
    if role == "mcp":
        from runpy import run_path  # Unlike an import, it leaves no cache in the plugin.

        run_path(os.path.join(os.path.dirname(path), "inert.py"))["serve_nothing"]()
    elif role == "hook":
        sys.stdin.buffer.read()


if __name__ == "__main__":
    launch(*sys.argv[1:])
