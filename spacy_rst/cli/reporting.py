"""How commands report trouble: a line on standard error, and no traceback."""

import errno
import sys
import tempfile
import warnings
from collections.abc import Callable

from thinc.api import ConfigValidationError

from ..errors import RstError
from ..formats.failures import report


def run(app: Callable[[], object]) -> None:
    warnings.showwarning = lambda message, *_, **__: report(message, kind="Warning")
    try:
        app()
    except (RstError, OSError) as problem:
        report(_located(problem))
        sys.exit(1)
    except ConfigValidationError as problem:
        report(str(problem).strip().expandtabs())
        sys.exit(1)


def _located(problem: Exception) -> object:
    """A failed write does not say where it went. Output files add their own name."""
    if isinstance(problem, OSError) and problem.errno == errno.ENOSPC and not problem.filename:
        return (
            f"{problem.strerror}, for standard output or in the temporary folder "
            f"{tempfile.gettempdir()}. Make room, or name another folder in TMPDIR."
        )
    return problem
