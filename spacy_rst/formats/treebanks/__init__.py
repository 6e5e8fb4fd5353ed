"""Treebank formats. Each has a module with its reader beside its writer.

The formats share `segments` (EDU texts), `units` (trees), `links` (dependencies), `annotated`
(eRST) and `inventory` (headers).
"""
