"""The `spacy-rst` command.

It stands outside the package because importing that takes seconds, in which Ctrl-C must not give
a traceback and the garbage collector should rest.
"""

import gc
import sys


def main() -> None:
    try:
        gc.disable()  # imports leave no garbage, and the search for it is slow
        try:
            from spacy_rst.cli.main import main as command
        finally:
            gc.freeze()
            gc.enable()
        command()
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        sys.exit(130)
