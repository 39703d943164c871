"""The bridge for Hermes Agent: a plugin folder, and its installer."""
