"""What clicks teach: the reader space for training, and live feedback on listings."""
