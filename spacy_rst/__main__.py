"""Run the `spacy-rst` command as `python -m spacy_rst`."""

from .cli.main import main

if __name__ == "__main__":
    main()
