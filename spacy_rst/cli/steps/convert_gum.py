"""The step that converts GUM to a training corpus."""

from pathlib import Path

import spacy
from spacy.tokens import DocBin

from ...doc.annotations import get_edus
from ...formats.output import write_whole
from ...training.corpora.gum import MASKED_GENRE, read_document, split_names
from ...training.corpora.splits import SPLITS
from . import run_step


def convert_gum(folder: Path, output: Path) -> None:
    """Convert the copy of GUM in FOLDER to train.spacy, dev.spacy and test.spacy in OUTPUT."""
    nlp = spacy.blank("en")
    for split in SPLITS:
        names = split_names(folder, split)
        docs = [read_document(folder, name, nlp) for name in names if MASKED_GENRE not in name]
        write_whole(output / f"{split}.spacy", DocBin(docs=docs).to_bytes())
        print(
            f"{split}: {len(docs)} documents, {sum(len(get_edus(doc)) for doc in docs)} EDUs; "
            f"skipped {len(names) - len(docs)} from Reddit, whose text is masked"
        )


if __name__ == "__main__":
    run_step(convert_gum)
