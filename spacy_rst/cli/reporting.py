"""How commands report errors and warnings: a line on standard error, and no traceback."""

import errno
import signal
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from thinc.api import ConfigValidationError

from ..errors import RstError
from ..formats.failures import report


def run(app: Callable[[], object]) -> None:
    """Run a command. If it fails on bad input, a file or a config, say why and exit with 1."""
    warnings.showwarning = lambda message, *_, **__: report(message, kind="Warning")
    try:
        with _unwinding_on_signals():
            app()
    except (RstError, OSError) as problem:
        report(_with_location(problem))
        sys.exit(1)
    except ConfigValidationError as problem:
        report(str(problem).strip().expandtabs())
        sys.exit(1)


@contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """Make SIGTERM and SIGHUP end the command as Ctrl-C does, so that it deletes its part-files.

    A signal that is ignored, as under `nohup`, stays so.
    """
    stops = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]
    fatal = [number for number in stops if signal.getsignal(number) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)


def _with_location(problem: Exception) -> object:
    """Return the error or, for a full disk with no file name, a message that says where to look.

    Errors from output files carry their name, so this one is from standard output or a temporary
    file.
    """
    if isinstance(problem, OSError) and problem.errno == errno.ENOSPC and not problem.filename:
        return (
            f"{problem.strerror}, for standard output or in the temporary folder "
            f"{tempfile.gettempdir()}. Make room, or name another folder in TMPDIR."
        )
    return problem
