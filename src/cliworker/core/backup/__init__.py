"""Backups. Neither making nor restoring one needs the service."""
