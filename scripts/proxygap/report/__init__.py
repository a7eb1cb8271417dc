"""One set of tables, as a page and as text."""
