"""Cases for a math answer."""
