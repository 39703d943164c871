"""A kit for testing cliworker, adapters and plugins with no account and no network."""
