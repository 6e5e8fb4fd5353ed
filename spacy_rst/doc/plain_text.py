"""A span's words as a reader sees them, without markup."""

from spacy.tokens import Doc

from ..text.structure import Edit, kind_and_level
from .blocks import STAND_INS, structure_of


class PlainText:
    """Gives the text of any stretch of one Doc without its markup, in time linear in the stretch.

    Code, formulas and tables stay as they are written.
    """

    def __init__(self, doc: Doc) -> None:
        blocks, edits = structure_of(doc)
        stand_ins = sum(kind_and_level(block.label)[0] in STAND_INS for block in blocks)
        self._characters = list(doc.text)
        for start, end, reading in edits[: len(edits) - stand_ins]:
            self._apply(Edit(start, end, reading))

    def __call__(self, start: int, end: int) -> str:
        """Return the text between two character offsets, on one line."""
        return " ".join("".join(self._characters[start:end]).split())

    def _apply(self, edit: Edit) -> None:
        if edit.start < edit.end:
            self._characters[edit.start : edit.end] = [
                edit.reading,
                *[""] * (edit.end - edit.start - 1),
            ]
