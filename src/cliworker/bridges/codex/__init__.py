"""The plugin for Codex."""
