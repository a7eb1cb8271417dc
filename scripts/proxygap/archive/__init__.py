"""One RO-Crate of a run, and its check."""
