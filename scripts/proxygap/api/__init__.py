"""The Python functions, which the commands of the same jobs call."""
