"""What a worker shows of itself: probes, metrics, logs, and its side of the console."""
