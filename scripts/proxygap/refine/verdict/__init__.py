"""Our own verdict on a revision: what it did to the supported and the unsupported content."""
