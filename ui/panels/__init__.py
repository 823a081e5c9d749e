"""Parts of pages: each asks, calls the library and shows."""
