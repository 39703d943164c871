"""The core plugin: everything that users see of workers, offered through the hooks."""
