"""The gains page."""
