"""The server and what its visitors share: memory, cores and routes. Nothing here knows a page."""
