"""The `spacy-rst` command.

It stands outside the package because importing that takes seconds, in which Ctrl-C must not give
a traceback.
"""

import sys


def main() -> None:
    try:
        from spacy_rst.cli.main import main as command

        command()
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        sys.exit(130)
