"""`python -m cliworker.service CONFIG STATE`: become the service, unless another process is.

Its output tells the client that started it how that went: it ends with "ready", or with why not.
"""

import gc
import os
import sys
from contextlib import suppress

from cliworker.home import Home
from cliworker.model.errors import Refused


def main(config: str, state: str) -> None:
    # Leave the client's process tree: a harness that ends its own must not end the workers.
    if sys.platform != "win32" and os.fork():
        os._exit(0)
    gc.disable()  # Until it serves: collecting while importing costs a tenth of the start.
    from cliworker.service.endpoint import claim_endpoint

    try:
        with claim_endpoint(state) as endpoint:
            if endpoint is None:
                _report_ready()
                return
            # Imported late, so that racing starters leave at once and other clients can queue up.
            from cliworker.service.server import serve

            serve(Home(config, state), endpoint, on_ready=_report_ready)
    except (Refused, OSError) as error:
        sys.exit(f"The cliworker service cannot start. {error}")
    os._exit(0)  # A snapshot that was given up on may still hold a thread.


def _report_ready() -> None:
    with suppress(OSError):  # Our starter may be dead, and others may be waiting.
        os.write(1, b"ready\n")
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    os.dup2(nowhere, 2)
    os.close(nowhere)


main(*sys.argv[1:])
