"""Files that hold text to parse: Word, PDF, HTML and tables."""
