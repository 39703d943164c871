"""Runs in dsh's own environment. Each line of input is a JSON command, and gets a line back."""

import json
import sys

from deepseek_harness import DeepSeekHarness

with DeepSeekHarness(patches=tuple(sys.argv[1:]), initialize_timeout_seconds=120) as harness:
    for line in sys.stdin:
        session, text = json.loads(line)
        if text is None:
            harness.resume_session(session)
        else:
            harness.run(text, session_id=session)
        print("done", flush=True)
