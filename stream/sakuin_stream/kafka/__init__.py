"""Kafka outside the worker: a local broker, connections, topics, sending and replay.

The names in `__init__.pyi` load on first use, so that `sakuin --help` imports no Kafka client.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
