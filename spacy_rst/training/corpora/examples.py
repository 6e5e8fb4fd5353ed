"""The corpus reader `spacy_rst.Corpus.v1`, which streams examples from `.spacy` files."""

import random
from collections.abc import Callable, Iterable, Iterator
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
from .augmentation import heading_deletions, noise_edits
from .rewriting import rewritten

FILES_MIXED = 16  # shuffling holds this many files' documents at once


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


def create_corpus(
    path: Path | None,
    shuffle: bool = False,
    hide_paragraphs: float = 0.0,
    gold_edus: bool = False,
    hide_headings: float = 0.0,
    add_noise: float = 0.0,
    imitate: bool = False,
    lower_case: float = 0.0,
    vary: bool = True,
) -> Callable[[Language], Iterable[Example]]:
    """Return a reader that streams training examples from `.spacy` files, in constant memory.

    path: one file, or a folder of them.
    shuffle: read the documents in a new order in each epoch.
    hide_paragraphs: the share of examples whose paragraph breaks the pipeline does not see.
    gold_edus: preset the gold sentences and EDUs, to score the parser alone.
    hide_headings: the share of examples that lose the headings of their sections.
    add_noise: the share that get list markers, footnote numbers, abbreviations or tokenised quotes.
    imitate: distil a teacher's vectors into the encoder, where the documents hold them.
    lower_case: the share of examples that the pipeline sees in lower case.
    vary: draw those shares anew in each epoch. If false, a document always looks the same.
    """

    def read_examples(nlp: Language) -> Iterator[Example]:
        # A generator of its own: the order must not depend on how many numbers training has drawn.
        epoch_rng = random.Random(random.random())
        for reference in _read_docs(path, nlp, epoch_rng if shuffle else None):
            rng = epoch_rng if vary else random.Random(reference.text)
            if hide_headings and rng.random() < hide_headings:
                reference = rewritten(reference, heading_deletions(reference), nlp)
            if add_noise and EDUS.get(reference) and rng.random() < add_noise:
                reference = rewritten(reference, noise_edits(reference, rng), nlp)
            is_lowered = bool(lower_case) and rng.random() < lower_case
            predicted = _segmented(reference) if gold_edus else _bare(reference, nlp, is_lowered)
            INVENTORY.copy(reference, predicted)
            TEACHER_VECTORS.set(predicted, TEACHER_VECTORS.get(reference) if imitate else None)
            if rng.random() < hide_paragraphs:
                mark_paragraphs(predicted, "none")
            yield Example(predicted, reference)

    return read_examples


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
