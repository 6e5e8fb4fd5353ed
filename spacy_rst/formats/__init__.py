"""Reading and writing files: treebanks, documents to parse, our own JSON, and DocBin.

`files` has the entry points, and `table` lists the formats.
"""
