"""The corpus reader `spacy_rst.Corpus.v1`, which streams examples from `.spacy` files."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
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
from .augmentation import heading_deletions, noise_edits, punctuation_deletions
from .rewriting import rewritten

FILES_MIXED = 16  # shuffling holds this many files' documents at once
ROUGH_IN_LOWER_CASE = 0.75  # the share of the texts that lose punctuation


def corpus_files(path: Path | None) -> list[Path]:
    """Return the file at `path`, or else the `.spacy` files anywhere below that folder.

    Raises RstError if there is no path, or no such file.
    """
    if path is None:
        raise RstError("A corpus has no path. Set --paths.train and --paths.dev.")
    files = [path] if path.is_file() else sorted(path.rglob("*.spacy"))
    if not files:
        raise RstError(f"{path}: there is no .spacy file here. Convert or label a corpus first.")
    return files


@dataclass(frozen=True)
class Corpus:
    """The reader behind `spacy_rst.Corpus.v1`, whose registered function explains the settings."""

    path: Path | None
    shuffle: bool
    hide_paragraphs: float
    gold_edus: bool
    hide_headings: float
    add_noise: float
    imitate: bool
    lower_case: float
    vary: bool
    drop_punctuation: float

    def __call__(self, nlp: Language) -> Iterator[Example]:
        """Yield the examples of one epoch."""
        # A generator of its own: the order must not depend on how many numbers training has drawn.
        epoch_rng = random.Random(random.random())
        for reference in _read_docs(self.path, nlp, epoch_rng if self.shuffle else None):
            rng = epoch_rng if self.vary else random.Random(reference.text)
            if self.hide_headings and rng.random() < self.hide_headings:
                reference = rewritten(reference, heading_deletions(reference), nlp)
            if self.add_noise and EDUS.get(reference) and rng.random() < self.add_noise:
                reference = rewritten(reference, noise_edits(reference, rng), nlp)
            lower_case = self.lower_case
            if self.drop_punctuation and rng.random() < self.drop_punctuation:
                reference = rewritten(reference, punctuation_deletions(reference, rng), nlp)
                lower_case = ROUGH_IN_LOWER_CASE
            is_lowered = bool(lower_case) and rng.random() < lower_case
            predicted = (
                _segmented(reference) if self.gold_edus else _bare(reference, nlp, is_lowered)
            )
            INVENTORY.copy(reference, predicted)
            TEACHER_VECTORS.set(predicted, TEACHER_VECTORS.get(reference) if self.imitate else None)
            if rng.random() < self.hide_paragraphs:
                mark_paragraphs(predicted, "none")
            yield Example(predicted, reference)


def _read_docs(path: Path | None, nlp: Language, rng: random.Random | None) -> Iterator[Doc]:
    """Yield a corpus's documents: shuffled by `rng`, or in order without one."""
    files = corpus_files(path and Path(path))
    if rng:
        rng.shuffle(files)
    for group in minibatch(files, FILES_MIXED if rng else 1):
        docs = [doc for file in group for doc in docbin.read(Source(file, nlp))]
        if rng:
            rng.shuffle(docs)
        yield from docs


def _bare(reference: Doc, nlp: Language, is_lowered: bool) -> Doc:
    """Return the reference's text as an unannotated Doc.

    In a corpus of several languages, each document is tokenised by the rules of its own language,
    as it will be when the model is used.
    """
    text = reference.text
    if is_lowered:  # a character stays one character, also the Turkish İ
        text = "".join(character.lower()[0] for character in text)
    if (lang := LANGUAGE.get(reference)) is None:
        return nlp.make_doc(text)
    tokens = blank(lang).make_doc(text)
    return Doc(nlp.vocab, [t.text for t in tokens], [bool(t.whitespace_) for t in tokens])


def _segmented(reference: Doc) -> Doc:
    """Return a copy that keeps the gold sentences and EDUs, without tree and connectives."""
    doc = reference.copy()
    TREE.set(doc, None)
    CONNECTIVES.set(doc, None)
    return doc
