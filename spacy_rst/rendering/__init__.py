"""Pictures of a tree: for the terminal, as SVG, and as a page to explore."""
