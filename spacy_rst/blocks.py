"""The blocks of a document: headings, paragraphs, list items, code and tables."""
