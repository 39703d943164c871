"""A one-shot CLI. It records how it was called, and runs the Python in the variable PLAY."""

import json
import os
import sys
from pathlib import Path

call = {"arguments": sys.argv[1:], "stdin": sys.stdin.read(), "pid": os.getpid()}
Path(os.environ["HOME"], "call.json").write_text(json.dumps(call))


def say(**fields):
    print(json.dumps(fields), flush=True)


exec("import subprocess, time\n" + os.environ["PLAY"])
