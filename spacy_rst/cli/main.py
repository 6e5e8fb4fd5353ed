"""The entry point of the `spacy-rst` command."""

import sys
from collections.abc import Iterable
from importlib import import_module

import typer

from .reporting import run

# Each command is the function of this name in the module of the same name.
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
    """Import the named commands, and return a Typer app that has them."""
    app = typer.Typer(
        help="Discourse parsing: EDUs, connectives and RST trees.",
        callback=lambda: None,  # without one, Typer runs a lone command without its name
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    for name in commands:
        app.command()(getattr(import_module(f".{name}", __package__), name))
    return app


def main() -> None:
    """Run the command line. For a quick start, only the command that it names is imported."""
    named = set(sys.argv[1:2]).intersection(COMMANDS)
    run(lambda: build_app(named or COMMANDS)())
