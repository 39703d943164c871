"""The keeper: a small process between the service and a CLI, which ends all that the CLI starts.

It holds one end of a socket. The service sends one marshalled request, `(argv, env, cwd, brand)`,
and the keeper answers in lines of a word and a number:

    started PID      or, and then nothing more, `no-cwd ERRNO` or `no-program ERRNO`
    exited CODE      the CLI's exit code, negative for a signal
    clear 0          every process of the tree is gone

When the service closes its end, or dies, the keeper ends the tree.

A keeper starts with every worker, so this package imports nothing from the rest of cliworker. On
Linux it runs without site-packages, and takes the built-in `posix`, `_signal` and `_ctypes`, whose
wrappers would double its start-up time.
"""

MARKER = "CLIWORKER_WORKER"

# Seconds between TERM and what follows. Codex needs up to 0.5 to save its session and clean up.
CLI_GRACE = 0.7
STRAY_GRACE = 0.2
