"""The refinement branch: summarise, audit, revise, and measure what changed."""
