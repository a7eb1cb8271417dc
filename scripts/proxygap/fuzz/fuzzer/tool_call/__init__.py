"""Cases for a tool call."""
