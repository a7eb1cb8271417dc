"""Find where a faithfulness checker is blind."""
