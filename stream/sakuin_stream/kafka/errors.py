"""Failures on the Kafka side that a user can mend."""

from sakuin.errors import SakuinError


class BrokerError(SakuinError):
    """The broker cannot be reached or started, or refused a request."""


class KafkaUnavailableError(BrokerError):
    """The local broker's jars are not in the cache and cannot be fetched."""


class TopicError(SakuinError):
    """A topic is missing, or is set up in a way that would lose data."""


class GapError(TopicError):
    """Records that a complete read needs have been deleted from a topic."""
