"""Store a trained pipeline compactly, with its card, for a wheel or for `spacy package`."""

import shutil
from pathlib import Path
from typing import Annotated

import spacy
import typer

from ... import __version__
from ...errors import RstError
from ...neural.shim import pipeline_shims
from ..reporting import run_step

CARD = "README.md"


def bundle(
    model: Path,
    output: Path,
    card: Annotated[Path | None, typer.Option(help="A Markdown file to ship with it.")] = None,
) -> None:
    if output.exists() and not (output / "config.cfg").is_file():
        raise RstError(f"{output} exists and is not a pipeline. Choose another output folder.")
    nlp = spacy.load(model, exclude=["vocab"])  # which lists the training corpus's words
    for shim in pipeline_shims(nlp):
        shim.compact = True
    nlp.meta.update(
        name=output.name.removeprefix(f"{nlp.lang}_"),
        version=__version__,
        requirements=[f"spacy-rst>={__version__}"],
    )
    draft = output.with_name(f"{output.name}.draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.parent.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(draft)
    if (card := card or output / CARD).is_file():
        shutil.copyfile(card, draft / CARD)
    shutil.rmtree(output, ignore_errors=True)
    draft.rename(output)


if __name__ == "__main__":
    run_step(bundle)
