"""SQLite: everything that outlasts the service."""
