"""Questions that take many trees to answer. Each study reuses the one sort of its dataset."""
