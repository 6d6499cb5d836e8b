"""Options that several commands share, so that each is named and explained once.

Those that travel together are a dataclass, which a command takes as one parameter.
"""
