"""Auditors flag the sentences that an editor should revise."""
