"""All scoring: Parseval, the components' scorers, agreement between annotators, and counts.

It also pairs the documents of two treebanks, and builds the reports of `evaluate`, `compare` and
`stats`.
"""
