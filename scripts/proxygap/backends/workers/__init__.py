"""Processes that do risky work for a caller, and that can be killed."""
