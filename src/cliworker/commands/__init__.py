"""The terminal interface. Commands are thin clients, and each imports only what it uses."""
