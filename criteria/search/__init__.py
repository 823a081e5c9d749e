"""The best split of a node."""
