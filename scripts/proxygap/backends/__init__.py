"""Models, the cache of their answers, and the process that runs candidate code."""
