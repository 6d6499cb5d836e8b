"""Records out of Kafka, on the event loop."""
