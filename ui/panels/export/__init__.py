"""The Take away menu."""
