"""Pictures of a tree: for the terminal, as a figure in SVG or LaTeX, and as a page to explore."""
