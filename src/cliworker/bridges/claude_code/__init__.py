"""The plugin for Claude Code."""
