"""cliworker's plugin for Hermes. It knows the hooks, questions and notices; nothing of workers.

The folder is copied into Hermes's home and runs in Hermes's environment. So it imports the standard
library only, and its own modules by relative names.
"""

import os
from typing import Any

from .bridge import Bridge
from .client import WORKER_MARKER
from .hermes import Hermes
from .service import find_service


def register(ctx: Any) -> None:
    if os.environ.get(WORKER_MARKER):
        return
    bridge = Bridge(ctx, Hermes(ctx), find_service())
    ctx.register_hook("pre_llm_call", bridge.begin_turn)
    ctx.register_hook("on_session_end", bridge.await_news)  # Hermes fires it after every turn.
    ctx.register_hook("on_session_reset", bridge.await_news)
    ctx.register_hook("on_session_finalize", bridge.forget)
    ctx.register_hook("subagent_start", bridge.adopt)
    bridge.offer_tools()
