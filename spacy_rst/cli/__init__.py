"""The `spacy-rst` command: a module for each subcommand, and in `steps` those of project.yml."""
