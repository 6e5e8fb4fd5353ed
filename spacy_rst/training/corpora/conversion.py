"""Converting a folder of treebank files to train.spacy, dev.spacy and test.spacy."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin

from ...doc.annotations import get_tree
from ...doc.blocks import BLOCKS
from ...doc.words import Words
from ...formats.failures import Failures, read_each
from ...formats.files import read
from ...formats.output import write_whole
from ...ml.gumdrop.folds import is_masked, masked_error
from ...text.languages import blank
from .detokenization import detokenized, is_unspaced
from .splits import SPLITS, add_sentences, split_files


def read_splits(
    folder: Path, read_file: Callable[[Path], list[Doc]], *, draw: bool = True
) -> dict[str, list[Doc]]:
    """Read the folder's files with `read_file`, and return the documents by split.

    draw: as for `splits.split_files`.
    Raises typer.Exit if any file is unreadable, after reporting all of them.
    """
    failures = Failures()
    splits = {
        split: [doc for _, docs in read_each(files, read_file, failures) for doc in docs]
        for split, files in split_files(folder, draw=draw).items()
    }
    failures.exit_if_any()
    return splits


def read_treebank(
    folder: Path, lang: str, encoding: str | None, *, draw: bool = True
) -> dict[str, list[Doc]]:
    """Return a treebank's documents by split, ready to train on.

    Documents without sentences get them. Every second training document is detokenised, so that the
    model parses both kinds of text, and so is every document in a script without spaces. Those with
    syntax keep their text.

    draw: as for `splits.split_files`.
    Raises typer.Exit if a file is unreadable or its text is masked, after reporting all such files.
    """
    nlp = blank(lang)
    splits = read_splits(folder, partial(_read_unmasked, nlp, encoding), draw=draw)
    for split, docs in splits.items():
        for index, doc in enumerate(docs):
            # Detokenising would lose syntax, and a text with stored blocks is as it was written.
            is_kept = (doc.has_annotation("DEP") and len(doc)) or BLOCKS.get(doc)
            if not is_kept and (is_unspaced(doc) or (split == "train" and index % 2)):
                docs[index] = doc = detokenized(doc, nlp)
            add_sentences(doc)
    return splits


def write_splits(splits: dict[str, list[Doc]], output: Path) -> None:
    """Write each split to `output/SPLIT.spacy`, print its size, and delete other splits' files."""
    for split in SPLITS:
        path = output / f"{split}.spacy"
        if split not in splits:
            path.unlink(missing_ok=True)  # from an earlier corpus, whose files may now be in train
            continue
        write_whole(path, DocBin(docs=splits[split]).to_bytes())
        trees = sum(get_tree(doc) is not None for doc in splits[split])
        print(f"{split}: {len(splits[split])} documents, {trees} with a tree")


def _read_unmasked(nlp: Language, encoding: str | None, file: Path) -> list[Doc]:
    docs = read(file, nlp=nlp, encoding=encoding)
    if any(is_masked(Words.of(doc).texts) for doc in docs):
        raise masked_error(file)
    return docs
