"""The step that stores a trained pipeline compactly, for a wheel or for `spacy package`."""

from pathlib import Path
from typing import Annotated

import spacy
import srsly
import typer

from ... import __version__
from ...ml.shim import pipeline_shims
from ...training.averaging import average_into
from . import run_step
from .saving import check_replaceable, replace_pipeline

CREDITS = ("description", "license", "sources")


def bundle(
    model: Path,
    output: Path,
    average_with: Annotated[
        list[Path] | None, typer.Option(help="Another fine-tuning of the same pretrained model.")
    ] = None,
) -> None:
    """Store the pipeline MODEL compactly in OUTPUT, for a wheel or for `spacy package`.

    A pipeline that is already in OUTPUT is replaced, but its card stays, and so do the
    description, the licence and the sources in its meta.
    """
    check_replaceable(output)
    # The vocabulary would list the training corpus's words.
    nlp, *others = (spacy.load(path, exclude=["vocab"]) for path in [model, *(average_with or [])])
    if others:
        average_into(nlp, others)
    for shim in pipeline_shims(nlp):
        shim.compact = True
    nlp.meta.update(
        name=output.name.removeprefix(f"{nlp.lang}_"),
        version=__version__,
        requirements=[f"spacy-rst>={__version__}"],
    )
    if output.exists():
        earlier = srsly.read_json(output / "meta.json")
        nlp.meta.update({key: earlier[key] for key in CREDITS if earlier.get(key)})
    replace_pipeline(nlp, output)


if __name__ == "__main__":
    run_step(bundle)
