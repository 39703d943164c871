"""WorkerRuntime: it schedules runs, owns their processes, and alone decides their state."""
