"""Run a model's code, each program in a confined process of its own."""
