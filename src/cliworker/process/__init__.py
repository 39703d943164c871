"""Finding, starting, owning and ending the process trees of workers."""
