"""What the workers agree on through Kafka: generations, progress, and who publishes."""
