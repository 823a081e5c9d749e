"""The linked view of one split: a scene computed here, and one painter in `js/` that any host can run."""
