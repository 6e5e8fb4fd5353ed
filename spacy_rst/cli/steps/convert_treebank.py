"""The step that converts a folder of treebank files to a training corpus."""

from pathlib import Path

from ...errors import RstError
from ...training.corpora.conversion import read_treebank, write_splits
from . import run_step


def convert_treebank(folder: str, output: Path, lang: str = "en", encoding: str = "") -> None:
    """Convert the treebank files in FOLDER to train.spacy, dev.spacy and test.spacy in OUTPUT."""
    if not folder:
        raise RstError("Name the treebank's folder: --vars.treebank FOLDER.")
    write_splits(read_treebank(Path(folder), lang, encoding or None), output)


if __name__ == "__main__":
    run_step(convert_treebank)
