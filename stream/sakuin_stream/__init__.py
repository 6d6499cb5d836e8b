"""Sakuin on Kafka: the worker, its console and the command line."""
