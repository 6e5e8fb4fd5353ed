"""Training corpora: converting treebanks and raw text, and reading examples from the result."""
