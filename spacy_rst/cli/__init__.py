"""The `spacy-rst` command."""
