"""The person's config.toml. Nothing is read from a project."""
