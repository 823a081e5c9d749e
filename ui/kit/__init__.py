"""Text and controls that every page is made of."""
