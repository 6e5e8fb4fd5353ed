"""The entry point: gathers the commands."""

import typer

from .convert import convert
from .evaluate import evaluate
from .parse import parse
from .reporting import run
from .view import view


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="Discourse parsing: EDUs, connectives and RST trees.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    for command in (parse, convert, evaluate, view):
        app.command()(command)
    return app


def main() -> None:
    run(build_app())
