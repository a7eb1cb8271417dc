"""Word problems with one exact answer."""
