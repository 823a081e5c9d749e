"""A table made ready to learn from: its features, its target and its weights."""
