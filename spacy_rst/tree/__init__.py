"""The discourse tree, and what can be computed from it alone."""
