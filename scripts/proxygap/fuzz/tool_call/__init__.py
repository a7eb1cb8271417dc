"""Requests that need one JSON tool call."""
