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
from ..training.gum import MASKED_GENRE, read_document, split_names
from ..training.treebank import SPLITS, add_sentences, split_files
from ..words import Words


def convert_treebank(folder: str, output: Path, lang: str = "en", encoding: str = "") -> None:
    if not folder:
        raise RstError("Name the treebank's folder: --vars.treebank FOLDER.")
    read_file, failures = partial(_read, _blank(lang), encoding or None), Failures()
    splits = {}
    for split, files in split_files(Path(folder)).items():
        found = read_each(files, read_file, failures)
        splits[split] = [doc for _, docs in found for doc in docs]
    failures.exit_if_any()
    output.mkdir(parents=True, exist_ok=True)
    for split in SPLITS:
        path = output / f"{split}.spacy"
        if split not in splits:
            path.unlink(missing_ok=True)  # from an earlier corpus, whose files may now be in train
            continue
        for doc in splits[split]:
            add_sentences(doc)
        write_whole(path, DocBin(docs=splits[split]).to_bytes())
        trees = sum(doc._.rst_tree is not None for doc in splits[split])
        print(f"{split}: {len(splits[split])} documents, {trees} with a tree")


def _blank(lang: str) -> Language:
    try:
        return spacy.blank(lang)
    except ImportError as error:
        raise RstError(
            f"spaCy cannot tokenise the language {lang!r}. Give a code such as de, or xx for any "
            f"language. {error}"
        ) from None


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
