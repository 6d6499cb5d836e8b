"""What any stage needs to run on one partition, and to come through crashes and moves."""
