"""Parsing a corpus: inputs become items, batches of items go to workers, results are written."""
