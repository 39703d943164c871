"""Where an installed launcher enters the package. Older launchers call it too: keep its shape."""

from importlib import import_module

from cliworker.home import Home

_PACKAGES = {"claude": "cliworker.bridges.claude_code", "codex": "cliworker.bridges.codex"}


def main(role: str, harness: str, config: str, state: str) -> None:
    home = Home(config, state)
    if role == "hook":
        from cliworker.bridges.plugin.hook import run_hook

        run_hook(home, import_module(f"{_PACKAGES[harness]}.hook").HANDLERS)
    elif role == "mcp":
        from cliworker.bridges.mcp.main import serve

        serve(home)
    else:
        import_module(f"{_PACKAGES[harness]}.{role}").main(home)
