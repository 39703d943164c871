"""Many runs from several clients while things break at random, and an audit of what is left.

The seed fixes what each client sends and the order of the faults. Timing is the machine's.
"""

import random
from concurrent.futures import ThreadPoolExecutor

from tests.reliability.chaos.clients import listen, send_runs
from tests.reliability.chaos.evidence import gather
from tests.reliability.chaos.faults import break_things
from tests.reliability.chaos.world import make_world

CLIENTS = 6


def run_chaos(root, runs, seed):
    """Returns the evidence, for `checks.violations`."""
    with make_world(root, runs) as world, ThreadPoolExecutor(2 * CLIENTS) as threads:
        try:
            listeners = [threads.submit(listen, world, project) for project in world.projects]
            faults = threads.submit(break_things, world, random.Random(f"{seed} faults"))
            dice = (random.Random(f"{seed} client {number}") for number in range(CLIENTS))
            for client in [threads.submit(send_runs, world, each) for each in dice]:
                client.result()
            world.calm.set()
            faults.result()
            world.wait_for_quiet()
        finally:
            world.dismiss()
        for listener in listeners:
            listener.result()
        return gather(world)
