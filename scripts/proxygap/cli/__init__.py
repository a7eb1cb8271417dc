"""The `proxygap` command."""
