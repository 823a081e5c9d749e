"""What runs before and around every page."""
