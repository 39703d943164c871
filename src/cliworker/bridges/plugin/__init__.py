"""What the plugins for Claude Code and Codex share."""
