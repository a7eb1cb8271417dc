"""What the Snakefile and the commands decide before any model loads."""
