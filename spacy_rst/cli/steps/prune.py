"""The step that makes a trained pipeline's encoder thinner and faster."""

from pathlib import Path
from typing import Annotated

import typer

from ...doc.words import Words
from ...errors import RstError
from ...formats.files import read
from ...ml.encoder.pruning import prune as prune_encoder
from ...ml.encoder.shim import EncoderShim
from ...ml.shim import pipeline_shims
from ...pipeline.loading import load
from . import run_step
from .saving import check_replaceable, replace_pipeline

DOCUMENTS = 30  # more do not improve the result


def prune(
    model: str,
    corpus: Annotated[Path, typer.Argument(help="Training documents, whose text it encodes.")],
    output: Path,
    units: Annotated[int | None, typer.Option(help="Feed-forward units a layer.")] = None,
    heads: Annotated[int | None, typer.Option(help="Attention heads a layer.")] = None,
) -> None:
    """Keep only so many units and heads in each layer of MODEL's encoder, and write it to OUTPUT.

    The result parses at once. Training it further wins back what it has lost.
    """
    if units is None and heads is None:
        raise RstError("Say how much to keep, with --units, --heads or both.")
    check_replaceable(output)
    nlp = load(model)
    encoders = [shim for shim in pipeline_shims(nlp) if isinstance(shim, EncoderShim)]
    if not encoders:
        raise RstError(f"{model} has no spacy_rst.Encoder to prune.")
    docs = read(corpus, nlp=nlp)
    sample = [Words.of(doc) for doc in docs[:: max(1, len(docs) // DOCUMENTS)]]
    for encoder in encoders:
        prune_encoder(encoder, sample, units=units, heads=heads)
    nlp.meta["performance"] = {}  # the scores were those of the whole encoder
    replace_pipeline(nlp, output)


if __name__ == "__main__":
    run_step(prune)
