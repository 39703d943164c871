import argparse
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from tests.reliability.chaos import run_chaos
from tests.reliability.chaos.checks import violations


def tally(counts):
    return ", ".join(f"{name} {count}" for name, count in counts.most_common())


parser = argparse.ArgumentParser(prog="python -m tests.reliability.chaos")
parser.add_argument("--runs", type=int, default=1000, help="at least so many")
parser.add_argument("--seed", type=int, default=1)
arguments = parser.parse_args()

began = time.monotonic()
with tempfile.TemporaryDirectory(prefix="chaos-") as root:
    evidence = run_chaos(Path(root), arguments.runs, arguments.seed)
seen, runs = evidence.seen, evidence.runs.values()
print(f"seed {arguments.seed}: {len(runs)} runs in {time.monotonic() - began:.0f} s")
print("ends:", tally(Counter(run.reason or run.state for run in runs)))
print(f"faults ({seen.faults.total()}):", tally(seen.faults))
print(f"{len(seen.refused)} refusals, {len(seen.events)} events read, {len(seen.notices)} notices")
found = violations(evidence)
for check, problems in found.items():
    print(f"VIOLATED {check} ({len(problems)})", *problems[:10], sep="\n  ")
print("FAILED" if found else "Every check holds.")
sys.exit(bool(found))
