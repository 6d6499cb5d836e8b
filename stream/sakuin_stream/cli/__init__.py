"""The `sakuin` command."""

from sakuin_stream.cli.app import app, main

__all__ = ["app", "main"]
