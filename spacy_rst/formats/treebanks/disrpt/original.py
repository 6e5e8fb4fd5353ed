"""Rebuilding a Doc as it was read from its file, so that a writer can tell what has changed."""

import warnings
from dataclasses import dataclass
from pathlib import Path

from spacy.tokens import Doc

from ....doc.internal_layers import LINES
from ...source import Source
from .reading import Word, surface_doc
from .rows import COLUMNS, Document, Row, parse


@dataclass
class Original:
    """A Doc's source lines, parsed again and aligned with its present tokens.

    For a Doc that came from another format, the extension, the document and the old Doc are empty.

    extension: that of the source file.
    document: the source's rows.
    doc: the Doc as it was read.
    rows: the rows of each token of that Doc, by its index there.
    words: a Word for each word of the present Doc, by its token's index. A token that the source
        did not have gets a blank row.
    tokens: maps the present index of each unchanged token to its old index.
    """

    extension: str
    document: Document
    doc: Doc
    rows: dict[int, list[Row]]
    words: dict[int, Word]
    tokens: dict[int, int]

    @classmethod
    def of(cls, doc: Doc) -> "Original":
        """Parse the lines that are stored on a Doc, and match their words to its tokens."""
        lines = LINES.get(doc)
        extension, spellings = (lines["extension"], lines["spellings"]) if lines else ("", {})
        source = Source(Path(f"lines.{extension}"))
        with warnings.catch_warnings(action="ignore"):  # they were given when the file was read
            document = parse(lines["text"].split("\n") if lines else [], {**spellings}, source)
            old_doc, old_words = surface_doc(document, source, doc.vocab)
        by_place = {(old_doc[index].idx, word.text): index for index, word in old_words.items()}
        words, tokens = {}, {}
        for token in doc:
            if (index := by_place.get((token.idx, token.text))) is not None:
                words[token.i], tokens[token.i] = old_words[index], index
            elif form := " ".join(token.text.split()):
                words[token.i] = Word(form, [Row(0, ["_", form, *"_" * (COLUMNS - 2)])])
        rows = {index: word.rows for index, word in old_words.items()}
        return cls(extension, document, old_doc, rows, words, tokens)
