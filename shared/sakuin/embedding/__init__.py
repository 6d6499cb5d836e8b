"""Text as vectors: weighted terms, word vectors, SCDV and the projection."""
