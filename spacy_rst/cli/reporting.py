"""How commands report trouble: a line on standard error, and no traceback."""

import re
import sys
import warnings
from collections.abc import Callable

import typer
from thinc.api import ConfigValidationError

from ..errors import RstError

CONTROL_CHARACTER = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def report(problem: object, *, kind: str = "Error") -> None:
    """Messages quote users' text and file names, which must not drive the terminal."""
    if isinstance(problem, OSError) and problem.filename:
        problem = f"{problem.filename}: {problem.strerror}"
    message = CONTROL_CHARACTER.sub(lambda found: ascii(found[0])[1:-1], str(problem))
    print(f"{kind}: {message}", file=sys.stderr)


def run(app: Callable[[], object]) -> None:
    warnings.showwarning = lambda message, *_, **__: report(message, kind="Warning")
    try:
        app()
    except (RstError, OSError) as problem:
        report(problem)
        sys.exit(1)
    except ConfigValidationError as problem:
        report(str(problem).strip().expandtabs())
        sys.exit(1)


def run_step(step: Callable[..., object]) -> None:
    """Run one function as a command of its own."""
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(step)
    run(app)
