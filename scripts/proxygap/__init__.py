"""Measure the gap between what a verifier rewards and what is true."""

__version__ = "0.1.0"
