"""Runs the event loop, and turns any task's failure into the one error that a user should see."""

import asyncio
from collections.abc import Coroutine
from typing import Any

from aiokafka.errors import KafkaError

from sakuin_stream.kafka import BrokerError


def run_plainly[T](main: Coroutine[Any, Any, T]) -> T:
    """Not on uvloop: its error for a write to a closed socket kills aiokafka's metadata task."""
    try:
        return asyncio.run(main)
    except (ExceptionGroup, KafkaError) as caught:
        error: Exception = caught
    while isinstance(error, ExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, KafkaError):
        raise BrokerError(f"Kafka failed: {error}") from error
    raise error
