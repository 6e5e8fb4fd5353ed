"""The `python -m` steps that project.yml runs. Their work is in `workflows`."""

import re
import sys
from collections.abc import Callable
from functools import partial

import typer

from ..reporting import run


def run_step(step: Callable[..., object]) -> None:
    """Run one function as a command of its own."""
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(step)
    run(partial(app, unquoted(sys.argv[1:])))


def unquoted(arguments: list[str]) -> list[str]:
    """On Windows, `spacy project` leaves the quotes that keep a path with spaces whole."""
    return [re.sub(r"^'(.*)'$", r"\1", argument) for argument in arguments]
