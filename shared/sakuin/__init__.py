"""Sakuin: a live listing of articles for every keyword."""
