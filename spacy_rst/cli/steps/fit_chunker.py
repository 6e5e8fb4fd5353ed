"""The step that fits the chunker's weights, which ship as `extracts/chunker.json`."""

from pathlib import Path
from typing import Annotated

import typer

from ...doc.annotations import get_tree
from ...doc.blocks import get_blocks
from ...extracts.topics import BreakFeatures, break_features
from ...formats.output import Inputs
from ...formats.treebanks.segments import non_space_length
from ...pipeline.loading import load
from ...training.extracts import fit_and_write, read_sections
from . import run_step


def fit_chunker(
    texts: Annotated[Path, typer.Argument(help='JSONL with a "text" in each line.')],
    output: Annotated[Path, typer.Argument(help="The JSON file to write the weights to.")],
    models: Annotated[list[str], typer.Argument(help="Each model parses all the texts.")],
) -> None:
    """Fit the weights that say how likely a paragraph is to start a section.

    Each text needs blank lines between its paragraphs, and headings as paragraphs of their own.
    The headings are removed, and the fit learns where they stood.
    """
    Inputs([texts]).protect(output)
    documents = list(read_sections(texts))
    rows: list[BreakFeatures] = []
    labels: list[bool] = []
    for nlp in map(load, models):
        for text, section_starts in documents:
            doc = nlp(text)
            features = break_features(root, get_blocks(doc)) if (root := get_tree(doc)) else {}
            rows += features.values()
            labels += [non_space_length(text[: doc[at].idx]) in section_starts for at in features]
    fit_and_write(output, BreakFeatures._fields, rows, labels, inverse_penalty=10)


if __name__ == "__main__":
    run_step(fit_chunker)
