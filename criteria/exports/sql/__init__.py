"""A tree as a query, with the repairs of its columns compiled in."""
