"""The steps that project.yml runs, each as `python -m spacy_rst.cli.steps.NAME`."""

import re
import sys
from collections.abc import Callable
from functools import partial

import typer

from ..reporting import run


def run_step(step: Callable[..., object]) -> None:
    """Run a function as a command of its own, and report a user's errors without a traceback."""
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(step)
    run(partial(app, unquoted(sys.argv[1:])))


def unquoted(arguments: list[str]) -> list[str]:
    """Strip the single quotes around each argument.

    project.yml uses them to keep a path with spaces whole, and on Windows `spacy project` leaves
    them in.
    """
    return [re.sub(r"^'(.*)'$", r"\1", argument) for argument in arguments]
