"""The entry point: gathers the commands."""

import sys
from collections.abc import Iterable
from importlib import import_module

import typer

from .reporting import run

# Each is the function of this name in the module of this name.
COMMANDS = (
    "parse",
    "convert",
    "view",
    "render",
    "relations",
    "chunks",
    "summarize",
    "evaluate",
    "compare",
    "stats",
    "train",
)


def build_app(commands: Iterable[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        help="Discourse parsing: EDUs, connectives and RST trees.",
        callback=lambda: None,  # or a lone command would lose its name
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    for name in commands:
        app.command()(getattr(import_module(f".{name}", __package__), name))
    return app


def main() -> None:
    """Only the command that is run is imported."""
    named = set(sys.argv[1:2]).intersection(COMMANDS)
    run(lambda: build_app(named or COMMANDS)())
