"""GUM, or a folder of treebank files, as train.spacy, dev.spacy and test.spacy."""

from functools import partial
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin

from ..ensemble.folds import is_masked, masked_error
from ..errors import RstError
from ..formats.files import read
from ..formats.output import write_whole
from ..jobs.failures import Failures, read_each
from ..languages import blank
from ..training.as_written import as_written, is_unspaced
from ..training.gum import MASKED_GENRE, read_document, split_names
from ..training.treebank import SPLITS, add_sentences, split_files
from ..words import Words


def convert_treebank(folder: str, output: Path, lang: str = "en", encoding: str = "") -> None:
    if not folder:
        raise RstError("Name the treebank's folder: --vars.treebank FOLDER.")
    write_splits(read_treebank(Path(folder), lang, encoding or None), output)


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


def convert_gum(folder: Path, output: Path) -> None:
    nlp = spacy.blank("en")
    output.mkdir(parents=True, exist_ok=True)
    for split in SPLITS:
        names = split_names(folder, split)
        docs = [read_document(folder, name, nlp) for name in names if MASKED_GENRE not in name]
        write_whole(output / f"{split}.spacy", DocBin(docs=docs).to_bytes())
        print(
            f"{split}: {len(docs)} documents, {sum(len(doc._.edus) for doc in docs)} EDUs; "
            f"skipped {len(names) - len(docs)} from Reddit, whose text is masked"
        )
