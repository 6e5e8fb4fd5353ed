"""Treebank files: one module a format, with its reader beside its writer."""
