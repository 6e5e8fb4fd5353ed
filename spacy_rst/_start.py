"""A quick and quiet start. The package imports this before spaCy, which takes seconds."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

IS_COMMAND = sys.orig_argv[1:3] == ["-m", "spacy_rst"] or any(
    Path(program).stem == "spacy-rst" for program in sys.argv[:1]
)
MANY_MODULES = 100  # so only a first load ages its objects, and later pipelines are freed as usual


@contextmanager
def resting_collector() -> Iterator[None]:
    """Imports and loading leave little garbage, and the search for it is slow."""
    was_enabled, modules = gc.isenabled(), len(sys.modules)
    gc.disable()
    try:
        yield
    finally:
        if IS_COMMAND:
            gc.freeze()  # or the exit would search it all
        elif len(sys.modules) > modules + MANY_MODULES and not gc.get_freeze_count():
            gc.freeze()  # these two make all objects old, which spares them two searches
            gc.unfreeze()
        if was_enabled:
            gc.enable()


def _one_line_for_ctrl_c(kind: type[BaseException], *details: Any) -> None:
    if issubclass(kind, KeyboardInterrupt):
        print("Interrupted.", file=sys.stderr)
    else:
        sys.__excepthook__(kind, *details)


if IS_COMMAND:
    sys.excepthook = _one_line_for_ctrl_c
