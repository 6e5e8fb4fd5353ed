"""GUM, or a folder of treebank files, as train.spacy, dev.spacy and test.spacy."""

from functools import partial
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin

from ...doc.words import Words
from ...formats.failures import Failures, read_each
from ...formats.files import read
from ...formats.output import write_whole
from ...ml.gumdrop.folds import is_masked, masked_error
from ...text.languages import blank
from .as_written import as_written, is_unspaced
from .splits import SPLITS, add_sentences, split_files


def read_treebank(
    folder: Path, lang: str, encoding: str | None, *, draw: bool = True
) -> dict[str, list[Doc]]:
    nlp, failures, splits = blank(lang), Failures(), {}
    for split, files in split_files(folder, draw=draw).items():
        found = read_each(files, partial(_read, nlp, encoding), failures)
        splits[split] = [doc for _, docs in found for doc in docs]
    failures.exit_if_any()
    for split, docs in splits.items():
        for index, doc in enumerate(docs):
            # Half of a tokenised treebank is learnt as written, so that both kinds of text parse.
            has_syntax = doc.has_annotation("DEP") and len(doc)  # it would be lost
            if not has_syntax and (is_unspaced(doc) or (split == "train" and index % 2)):
                docs[index] = doc = as_written(doc, nlp)
            add_sentences(doc)
    return splits


def write_splits(splits: dict[str, list[Doc]], output: Path) -> None:
    for split in SPLITS:
        path = output / f"{split}.spacy"
        if split not in splits:
            path.unlink(missing_ok=True)  # from an earlier corpus, whose files may now be in train
            continue
        write_whole(path, DocBin(docs=splits[split]).to_bytes())
        trees = sum(doc._.rst_tree is not None for doc in splits[split])
        print(f"{split}: {len(splits[split])} documents, {trees} with a tree")


def _read(nlp: Language, encoding: str | None, file: Path) -> list[Doc]:
    docs = read(file, nlp=nlp, encoding=encoding)
    if any(is_masked(Words.of(doc).texts) for doc in docs):
        raise masked_error(file)
    return docs
