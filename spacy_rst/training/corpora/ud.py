"""Universal Dependencies treebanks as documents with gold sentences and model-labelled EDUs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from spacy.language import Language
from spacy.tokens import Doc

from ...doc.annotations import EDUS, LANGUAGE, update_meta
from ...formats.source import Source
from ...formats.treebanks.disrpt.rows import DEPREL, HEAD, Row, read_documents
from ...formats.treebanks.segments import BLANK_LINE, tokenized
from ...ml.gumdrop.folds import is_masked, masked_error
from .clauses import Word, edu_starts
from .detokenization import detokenized

UPOS = 3  # the column
PARAGRAPH_SENTENCES = (2, 8)
DOCUMENT_WORDS = 300
JOINED_WORDS = re.compile(r"(?<=[^\W_])_(?=[^\W_])")  # as some treebanks write a fixed phrase


@dataclass(frozen=True)
class Sentence:
    """A sentence's text, the offset at which each of its EDUs starts, and its number of words."""

    text: str
    edu_starts: list[int]
    size: int


def read_sentences(path: Path) -> list[Sentence]:
    """Read a CoNLL-U file, and cut each sentence into EDUs by its syntax.

    Raises RstError, with the line, if the file is malformed or a sentence is not a tree.
    """
    source = Source(path)
    sentences = [rows for document in read_documents(source) for rows in document.sentences()]
    if is_masked([row.form for rows in sentences for row in rows]):
        raise masked_error(path)
    return [_sentence(rows, edu_starts(syntax_of(rows, source))) for rows in sentences]


def syntax_of(rows: Sequence[Row], source: Source) -> list[Word]:
    """Link the rows of one sentence into a dependency tree, or raise RstError with the line."""
    words = [
        Word(i, row.form, row.columns[UPOS], row.columns[DEPREL].partition(":")[0], row.space_after)
        for i, row in enumerate(rows)
    ]
    heads = {"0": None} | {str(word.index + 1): word for word in words}
    for word, row in zip(words, rows, strict=True):
        if row.columns[HEAD] not in heads:
            cause = f"the head {row.columns[HEAD]!r} is not a word of this sentence, nor 0."
            raise source.error(row.place, cause)
        if head := heads[row.columns[HEAD]]:
            word.head = head
            head.dependents.append(word)
    rooted = {word for root in words if root.head is None for word in root.subtree()}
    for word, row in zip(words, rows, strict=True):
        if word not in rooted:
            raise source.error(row.place, "this word's heads run in a circle, not to the root.")
    return words


def documents_of(sentences: Sequence[Sentence], nlp: Language, name: str) -> Iterator[Doc]:
    """Run sentences together into paragraphs and short documents, as the language writes them.

    Treebanks often shuffle their sentences, so the Docs have no tree. Nor do they say anything of
    connectives. Only the sentencer and the segmenter learn from them.
    """
    rng, group, count = Random(0), [], 0
    for number, sentence in enumerate(sentences, 1):
        group.append(sentence)
        if sum(member.size for member in group) >= DOCUMENT_WORDS or number == len(sentences):
            doc = detokenized(_joined(group, nlp, rng), nlp)
            LANGUAGE.set(doc, nlp.lang)
            update_meta(doc, id=f"{name}-{(count := count + 1)}")
            yield doc
            group = []


def _sentence(rows: Sequence[Row], starts: Sequence[int]) -> Sentence:
    """Build a sentence's text from its rows, and turn EDU starts from words into offsets.

    A contraction is written whole, so a cut inside one moves to its start.
    """
    text = ""
    offsets: list[int] = []
    while len(offsets) < len(rows):
        token = rows[len(offsets)].multiword or rows[len(offsets)]
        offsets += [len(text)] * (len(token.parts) or 1)
        text += JOINED_WORDS.sub(" ", token.form) + " " * token.space_after
    return Sentence(text.rstrip(), sorted({offsets[start] for start in starts}), len(rows))


def _joined(sentences: Sequence[Sentence], nlp: Language, rng: Random) -> Doc:
    """Join sentences into one Doc, in paragraphs of random length."""
    text, edges, starts, left = "", [], [], rng.randint(*PARAGRAPH_SENTENCES)
    for sentence in sentences:
        starts.append(len(text))
        ends = [*sentence.edu_starts[1:], len(sentence.text)]
        for start, end in zip(sentence.edu_starts, ends, strict=True):
            edges += [len(text) + start, len(text) + len(sentence.text[:end].rstrip())]
        left -= 1
        text += sentence.text + (" " if left else BLANK_LINE)
        left = left or rng.randint(*PARAGRAPH_SENTENCES)
    doc = tokenized(text.rstrip(), nlp, edges, starts)
    EDUS.set(doc, edges)
    return doc
