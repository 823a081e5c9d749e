"""Parts of the Tree page."""
