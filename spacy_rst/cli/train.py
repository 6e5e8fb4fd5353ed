"""`spacy-rst train` adapts a model to a folder of treebank files."""

from pathlib import Path
from typing import Annotated

import typer

from .options import Encoding, Force, GpuId


def train(
    folder: Annotated[Path, typer.Argument(help="A folder of treebank files.")],
    output: Annotated[Path, typer.Argument(help="A new folder for the model.")],
    *,
    model: Annotated[
        str | None,
        typer.Option(
            "--model",
            "-m",
            help="The model to start from: en_rst_small, or xx_rst_base for another language.",
        ),
    ] = None,
    lang: Annotated[str | None, typer.Option(help="The treebank's language, such as de.")] = None,
    steps: Annotated[
        int | None,
        typer.Option(
            min=1, help="A step is about one document. By default, ten passes, up to 500."
        ),
    ] = None,
    frozen: Annotated[
        bool,
        typer.Option("--frozen", help="Train only the heads, on cached vectors: quick on a CPU."),
    ] = False,
    encoding: Encoding = None,
    gpu_id: GpuId = -1,
    force: Force = False,
) -> None:
    """Adapt a model to your treebank. Run it again after a stop, and it resumes."""
    from ..training.adaptation import adapt  # torch is slow to import, and --help needs none

    adapt(
        folder,
        output,
        model=model,
        lang=lang,
        steps=steps,
        frozen=frozen,
        encoding=encoding,
        gpu_id=gpu_id,
        force=force,
    )
