"""Metrics score a summary against its source, independently of the auditors."""
