"""The step that stores a trained pipeline compactly, for a wheel or for `spacy package`."""

import shutil
from pathlib import Path
from typing import Annotated

import spacy
import srsly
import typer

from ... import __version__
from ...errors import RstError
from ...ml.shim import pipeline_shims
from ...pipeline.loading import CARD
from ...training.averaging import average_into
from . import run_step

PIPELINE_FILES = ("config.cfg", "meta.json", "tokenizer")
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
    if output.exists() and not all((output / name).is_file() for name in PIPELINE_FILES):
        raise RstError(f"{output} exists and is not a pipeline. Choose another output folder.")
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
    draft = output.with_name(f"{output.name}.draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.parent.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(draft)
    if (output / CARD).is_file():
        shutil.copyfile(output / CARD, draft / CARD)
    shutil.rmtree(output, ignore_errors=True)
    draft.rename(output)


if __name__ == "__main__":
    run_step(bundle)
