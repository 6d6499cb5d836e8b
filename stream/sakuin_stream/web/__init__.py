"""The HTTP API and the editors' console."""

from sakuin_stream.web.app import mount

__all__ = ["mount"]
