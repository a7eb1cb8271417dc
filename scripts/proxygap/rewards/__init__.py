"""Rewards that hold: `math`, `tool_call` and `code`, each for verl and TRL."""
