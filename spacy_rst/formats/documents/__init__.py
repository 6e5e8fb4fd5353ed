"""Files that hold text to parse: Word, PDF, RTF, HTML, and tables of texts."""
