"""Failures that a user can mend. Each message says where, what, and what to do."""


class SakuinError(Exception):
    """The base of every error whose message is meant for the user."""


class DataError(SakuinError):
    """An input file or record cannot be used."""


class ConfigError(SakuinError):
    """A setting is missing, malformed or at odds with another."""


class ModelError(SakuinError):
    """A model folder is missing, damaged or from a later release."""
