"""Records in and out of Kafka, on the event loop."""
