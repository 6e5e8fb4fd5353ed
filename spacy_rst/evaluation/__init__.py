"""Treebanks as a whole: pairing their documents, scoring, comparing and counting them."""
