"""The stages: `intake`, then `index`, then `listing`, and what keeps them going."""
