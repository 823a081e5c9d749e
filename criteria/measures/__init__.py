"""What a criterion is, the built-in ones, and finding one by its key."""
