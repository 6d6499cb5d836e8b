"""Sakuin beside its alternatives, on articles that training never saw. It needs no labels."""
