"""Files that hold text to parse: documents, text files, and tables of texts.

Each kind of document has a module whose function `elements` gives the file's headings, paragraphs
and other blocks. `kinds` chooses that module, and `elements` joins the blocks into one text.
"""
