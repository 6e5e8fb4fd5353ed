"""The links and the emphasis of the file that a Doc was read from, which its text does not hold."""

from spacy.tokens import Doc

from ..errors import RstError
from ..text.layout import Mark
from .record import Json, JsonForm, Layer
from .spans import extents_from_json

# A "th" is a table's header. A "note_mark" is the text that a note's mark follows, and a "note" is
# the start of that note. The value of both is the note's number, and that of a link its address.
KINDS = ("link", "em", "strong", "code", "th", "note_mark", "note")


def _to_json(doc: Doc) -> list[Json]:
    return [
        {"start": start, "end": end, "kind": kind} | ({"value": value} if value else {})
        for start, end, kind, value in FORMATTING.get(doc) or ()
    ]


def _from_json(doc: Doc, document: Json) -> None:
    pairs = zip(extents_from_json(document, "formatting"), document["formatting"], strict=True)
    marks = [Mark(*extent, item["kind"], item.get("value", "")) for extent, item in pairs]
    if not all(mark.kind in KINDS and isinstance(mark.value, str) for mark in marks):
        raise RstError(
            f'each of "formatting" needs a "kind", which is one of {", ".join(KINDS)}. '
            'A "value" is a string.'
        )
    FORMATTING.set(doc, marks or None)


# Only the page reads it, so a format that drops it gives no warning.
FORMATTING: Layer[list[Mark]] = Layer(
    "formatting",
    formats=("json",),
    pack=lambda marks: [list(mark) for mark in marks],
    unpack=lambda stored: [Mark(*mark) for mark in stored],
    json=JsonForm(_to_json, _from_json),
)
