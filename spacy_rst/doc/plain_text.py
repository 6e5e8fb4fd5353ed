"""A span's words as a reader sees them, without markup, comments and struck text."""

from spacy.tokens import Doc

from ..text.lead_ins import marker_at
from ..text.lists import style_of
from ..text.structure import Unseen, seen_characters
from .blocks import structure_of


class PlainText:
    """Gives the text of any stretch of one Doc without its markup, in time linear in the stretch.

    Bullets, speakers, comments and struck text are left out too, and broken words are rejoined.
    Code, formulas and tables stay as they are written.
    """

    def __init__(self, doc: Doc) -> None:
        text, structure = doc.text, structure_of(doc)
        self._characters = seen_characters(text, structure)
        for start, label in structure.blocks:
            # A number stays, since a reader cites it.
            if label.startswith("item") and style_of(marker_at(text, start)) == "-":
                self._characters[start] = " "

    def __call__(self, start: int, end: int) -> str:
        """Return the text between two character offsets, on one line."""
        return " ".join("".join(self._characters[start:end]).split())


def hidden_extents(doc: Doc) -> list[tuple[int, int]]:
    """Return the character offsets of each comment and each stretch of struck text, in order.

    They include the markup, such as `<!--` and `~~`, and do not overlap. Only Markdown has any.
    """
    return [(edit.start, edit.end) for edit in structure_of(doc).edits if isinstance(edit, Unseen)]
