"""The stream worker. docs/guarantees.md states the protocol that these modules follow."""
