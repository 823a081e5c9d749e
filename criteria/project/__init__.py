"""A person’s work as one value, and the file that it is saved in."""
