"""What users take from a parsed Doc: chunks, summaries and tables of relations."""
