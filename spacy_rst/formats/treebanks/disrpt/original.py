"""What a Doc was when its file was read, so that a writer can tell what has changed since."""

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
    """A Doc from elsewhere has an empty one."""

    extension: str
    document: Document
    doc: Doc
    rows: dict[int, list[Row]]  # by the indices that the tokens had then
    words: dict[int, Word]  # for each of the present Doc's words, by its token's index
    tokens: dict[int, int]  # for those of them that it had then, their index then

    @classmethod
    def of(cls, doc: Doc) -> "Original":
        lines = LINES.get(doc)
        extension, spellings = (lines["extension"], lines["spellings"]) if lines else ("", {})
        source = Source(Path(f"lines.{extension}"))
        with warnings.catch_warnings(action="ignore"):  # they were given when the file was read
            document = parse(lines["text"].split("\n") if lines else [], {**spellings}, source)
            then, old_words = surface_doc(document, source, doc.vocab)
        by_place = {(then[index].idx, word.text): index for index, word in old_words.items()}
        words, tokens = {}, {}
        for token in doc:
            if (index := by_place.get((token.idx, token.text))) is not None:
                words[token.i], tokens[token.i] = old_words[index], index
            elif form := " ".join(token.text.split()):
                words[token.i] = Word(form, [Row(0, ["_", form, *"_" * (COLUMNS - 2)])])
        rows = {index: word.rows for index, word in old_words.items()}
        return cls(extension, document, then, rows, words, tokens)
