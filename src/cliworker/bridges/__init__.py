"""Bridges to harnesses. They know the hooks, questions and the inbox, and nothing about workers."""
