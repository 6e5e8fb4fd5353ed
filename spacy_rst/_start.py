"""What makes the start quick, and Ctrl-C during it quiet.

The package imports this module before spaCy, whose import takes seconds. If the running program is
the `spacy-rst` command, Ctrl-C prints one line from then on, and no traceback.
"""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

IS_COMMAND = sys.orig_argv[1:3] == ["-m", "spacy_rst"] or any(
    Path(program).stem == "spacy-rst" for program in sys.argv[:1]
)
# Only a first load imports this many modules. Later pipelines are collected as usual.
MANY_MODULES = 100


@contextmanager
def paused_gc() -> Iterator[None]:
    """Turn the garbage collector off while modules are imported or a model is loaded.

    Both create many objects and little garbage, so a collection would be slow and free almost
    nothing. Afterwards, the command freezes the objects for good. In any other program, a first
    load only moves them to the oldest generation, which spares them two collections; that is
    skipped if the program has frozen objects itself, since they would be unfrozen.
    """
    was_enabled, modules = gc.isenabled(), len(sys.modules)
    gc.disable()
    try:
        yield
    finally:
        if IS_COMMAND:
            gc.freeze()  # otherwise the collector would scan all of these objects at exit
        elif len(sys.modules) > modules + MANY_MODULES and not gc.get_freeze_count():
            gc.freeze()  # with unfreeze, this moves every object to the oldest generation
            gc.unfreeze()
        if was_enabled:
            gc.enable()


def _excepthook(kind: type[BaseException], *details: Any) -> None:
    """Print one line for Ctrl-C, and the usual traceback for any other exception."""
    if issubclass(kind, KeyboardInterrupt):
        print("Interrupted.", file=sys.stderr)
    else:
        sys.__excepthook__(kind, *details)


if IS_COMMAND:
    sys.excepthook = _excepthook
