"""Convert a folder of treebank files to train.spacy, dev.spacy and, if it is large, test.spacy."""

from pathlib import Path

import spacy
from spacy.tokens import DocBin

from ...formats.files import read
from ...formats.output import write_whole
from ...training.treebank import SPLITS, add_sentences, split_files
from ..batch import Failures, read_each
from ..reporting import run_step


def convert_treebank(folder: Path, output: Path, lang: str = "en", encoding: str = "") -> None:
    nlp, failures = spacy.blank(lang), Failures()
    splits = {}
    for split, files in split_files(folder).items():
        found = read_each(files, lambda f: read(f, nlp=nlp, encoding=encoding or None), failures)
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


if __name__ == "__main__":
    run_step(convert_treebank)
