"""The step that fits the summariser's weights, which ship as `extracts/summarizer.json`."""

from pathlib import Path
from typing import Annotated

import spacy
import typer

from ...doc.annotations import get_tree
from ...extracts.passages import sentences_of
from ...extracts.salience import WordFeatures, word_features
from ...formats.output import Inputs
from ...pipeline.loading import load
from ...training.extracts import fit_and_write, read_summaries
from . import run_step


def fit_summarizer(
    gum: Annotated[Path, typer.Argument(help="The folder with a copy of GUM.")],
    corpus: Annotated[Path, typer.Argument(help="The train.spacy that convert_gum wrote.")],
    output: Annotated[Path, typer.Argument(help="The JSON file to write the weights to.")],
    model: Annotated[str, typer.Argument(help="The model that parses the texts.")],
) -> None:
    """Fit the weights that say how likely a text's word is to appear in its summary.

    The summaries are those in the comments of GUM's CoNLL-U files.
    """
    Inputs([corpus]).protect(output)
    documents = list(read_summaries(gum, corpus))
    nlp, english = load(model), spacy.blank("en")
    rows: list[WordFeatures] = []
    labels: list[bool] = []
    for text, summaries in documents:
        root = get_tree(nlp(text))
        features = word_features(sentences_of(root)) if root else {}
        for summary in summaries:
            used = {token.text for token in english(summary.lower())}
            rows += features.values()
            labels += [word in used for word in features]
    fit_and_write(output, WordFeatures._fields, rows, labels)


if __name__ == "__main__":
    run_step(fit_summarizer)
