"""Runs the event loop, and turns any task's failure into the one error that a user should see."""

from collections.abc import Coroutine
from typing import Any, TypeVar

import uvloop
from aiokafka.errors import KafkaError

from sakuin_stream.kafka import BrokerError

T = TypeVar("T")


def run_plainly(main: Coroutine[Any, Any, T]) -> T:
    try:
        return uvloop.run(main)
    except (ExceptionGroup, KafkaError) as caught:
        error: Exception = caught
    while isinstance(error, ExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, KafkaError):
        raise BrokerError(f"Kafka failed: {error}") from error
    raise error
