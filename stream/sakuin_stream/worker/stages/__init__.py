"""The stages of an article, in order: `intake`, `index` and `listing`."""
