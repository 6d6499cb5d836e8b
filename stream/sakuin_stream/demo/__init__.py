"""`sakuin demo` and its synthetic sample."""
