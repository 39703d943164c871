"""Runs the agent. `command()` starts this file without `site`, which would only cost time."""

import os
import sys

if __name__ == "__main__":
    sys.path.append(os.path.normpath(os.path.join(__file__, *[os.pardir] * 4)))
    from cliworker.testing.agent._server import main

    main()
