"""Cases for a program."""
