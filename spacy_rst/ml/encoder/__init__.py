"""The shared transformer: one pass over a document gives a vector for each token."""
