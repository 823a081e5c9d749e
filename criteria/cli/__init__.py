"""The `splitscope` command, and the two helpers that a container runs."""
