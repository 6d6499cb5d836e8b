"""Results as they look at a terminal."""
