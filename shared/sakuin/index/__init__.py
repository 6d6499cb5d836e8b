"""The engine: an article shard turns articles into matches, and listings turn those into pages."""
