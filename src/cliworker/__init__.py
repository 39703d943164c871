"""Run coding CLIs as named background workers."""
