"""Small Python functions, judged by tests."""
