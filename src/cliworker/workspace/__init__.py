"""What workers do to files: snapshots, undo, private copies and checks."""
