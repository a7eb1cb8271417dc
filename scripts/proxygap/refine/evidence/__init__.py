"""Find what a source says about a sentence, and weigh it."""
