"""What the steps of project.yml and `spacy-rst train` do."""
