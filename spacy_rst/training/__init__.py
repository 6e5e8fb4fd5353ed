"""Corpora, gold annotations, scorers and the training loop."""
