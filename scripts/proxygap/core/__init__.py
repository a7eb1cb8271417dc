"""Records, input files, errors, settings and plug-ins."""
