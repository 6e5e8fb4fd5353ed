"""Examples from `.spacy` files, in constant memory."""

import random
from collections.abc import Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch

from ...doc.annotations import CONNECTIVES, EDUS, INVENTORY, LANGUAGE, TREE
from ...doc.blocks import mark_paragraphs
from ...doc.teacher_layers import TEACHER_VECTORS
from ...errors import RstError
from ...formats import docbin
from ...formats.source import Source
from ...text.languages import blank
from .augmentation import hidden_headings, noise
from .rewriting import rewritten

FILES_MIXED = 16  # shuffling holds this many files' documents at once


def corpus_files(path: Path | None) -> list[Path]:
    if path is None:
        raise RstError("A corpus has no path. Set --paths.train and --paths.dev.")
    files = [path] if path.is_file() else sorted(path.rglob("*.spacy"))
    if not files:
        raise RstError(f"{path}: there is no .spacy file here. Convert or label a corpus first.")
    return files


def read_examples(
    nlp: Language,
    *,
    path: Path | None,
    shuffle: bool,
    hide_paragraphs: float,
    gold_edus: bool,
    hide_headings: float = 0.0,
    add_noise: float = 0.0,
    lower_case: float = 0.0,
    imitate: bool = False,
    vary: bool = True,
) -> Iterator[Example]:
    files = corpus_files(path and Path(path))
    # Its own generator: the order must not depend on how much chance the training has used.
    rng = random.Random(random.random())
    if shuffle:
        rng.shuffle(files)
    for group in minibatch(files, FILES_MIXED if shuffle else 1):
        docs = [doc for file in group for doc in docbin.read(Source(file, nlp))]
        if shuffle:
            rng.shuffle(docs)
        for reference in docs:
            own = rng if vary else random.Random(reference.text)
            if hide_headings and own.random() < hide_headings:
                reference = rewritten(reference, hidden_headings(reference), nlp)
            if add_noise and EDUS.get(reference) and own.random() < add_noise:
                reference = rewritten(reference, noise(reference, own), nlp)
            is_lowered = bool(lower_case) and own.random() < lower_case
            predicted = _segmented(reference) if gold_edus else _bare(reference, nlp, is_lowered)
            INVENTORY.copy(reference, predicted)
            TEACHER_VECTORS.set(predicted, TEACHER_VECTORS.get(reference) if imitate else None)
            if own.random() < hide_paragraphs:
                mark_paragraphs(predicted, "none")
            yield Example(predicted, reference)


def _bare(reference: Doc, nlp: Language, is_lowered: bool) -> Doc:
    """A corpus in several languages is tokenised as each of them will be."""
    text = reference.text
    if is_lowered:  # a character stays one character, also the Turkish İ
        text = "".join(character.lower()[0] for character in text)
    if (lang := LANGUAGE.get(reference)) is None:
        return nlp.make_doc(text)
    tokens = blank(lang).make_doc(text)
    return Doc(nlp.vocab, [t.text for t in tokens], [bool(t.whitespace_) for t in tokens])


def _segmented(reference: Doc) -> Doc:
    doc = reference.copy()
    TREE.set(doc, None)
    CONNECTIVES.set(doc, None)
    return doc
