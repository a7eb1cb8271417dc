"""News clusters, read from the layouts in which they are published."""
