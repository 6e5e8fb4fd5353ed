"""Conversion between Spans and the character offsets that the record and JSON hold."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy
from spacy.attrs import IDX, LENGTH
from spacy.tokens import Doc, Span

from ..errors import RstError
from .record import Json


def offsets_of(spans: Sequence[Span]) -> list[int]:
    """Return the spans' character offsets as one flat list: start, end, start, end and so on."""
    return [offset for span in spans for offset in (span.start_char, span.end_char)]


def spans_at(doc: Doc, offsets: Sequence[int] | None) -> list[Span | None]:
    """Return the Spans at a flat list of character offsets, without whitespace at their ends.

    Tokens may have been merged since the offsets were stored. A token that now lies across a
    boundary goes to the first of the two spans, and a span left with no token is None.
    """
    if not offsets:
        return []
    starts, lengths = doc.to_array([IDX, LENGTH]).astype(numpy.int64).T
    firsts = numpy.searchsorted(starts + lengths, offsets[::2], side="right")
    ends = numpy.searchsorted(starts, offsets[1::2], side="left")
    firsts[1:] = numpy.maximum(firsts[1:], ends[:-1])
    return [_trimmed(doc, a, b) for a, b in zip(firsts.tolist(), ends.tolist(), strict=True)]


def _trimmed(doc: Doc, start: int, end: int, label: int = 0) -> Span | None:
    while start < end and doc[start].text.isspace():
        start += 1
    while start < end and doc[end - 1].text.isspace():
        end -= 1
    return Span(doc, start, end, label) if start < end else None


def ordered(doc: Doc, spans: Iterable[Span], kind: str) -> list[Span]:
    """Check the Spans that a user gave, and return them in text order, trimmed of whitespace.

    kind: what messages call one of them, such as "EDU".
    Raises RstError if they are not Spans of this Doc, if one holds no text, or if two overlap.
    """
    if isinstance(spans, Span) or not isinstance(spans, Iterable):
        raise RstError(f"The {kind}s must be a list of Spans, not {type(spans).__name__}.")
    kept = []
    for span in spans:
        if not isinstance(span, Span) or span.doc is not doc:
            raise RstError(f"Each {kind} must be a Span of this Doc, such as doc[0:3]: {span!r}")
        trimmed = _trimmed(doc, span.start, span.end, span.label)
        if trimmed is None:
            raise RstError(f"The {kind} at token {span.start} holds no text. Leave it out.")
        kept.append(trimmed)
    kept.sort(key=lambda span: span.start)
    for left, right in pairwise(kept):
        if right.start < left.end:
            raise RstError(
                f"The {kind}s {quoted(left)} and {quoted(right)} overlap. "
                f"End each {kind} before the next one starts."
            )
    return kept


def quoted(span: Span) -> str:
    """Describe a span for a message, by the start of its text and its token range."""
    return f"{span[:10].text[:60]!r} (tokens {span.start} to {span.end})"


def extent_to_json(span: Span) -> Json:
    """Return a span's character offsets as a JSON object with "start" and "end"."""
    return {"start": span.start_char, "end": span.end_char}


def extents_from_json(document: Json, layer: str) -> list[tuple[int, int]]:
    """Return the start and end of each item in the field `layer` of a JSON document.

    Raises RstError if an item's offsets are not integers within the text, or if its "text" differs
    from the text at them.
    """
    text, extents = document["text"], []
    for index, item in enumerate(document.get(layer) or ()):
        start, end = item["start"], item["end"]
        if not (type(start) is type(end) is int and 0 <= start < end <= len(text)):
            raise RstError(
                f"{layer}[{index}] runs from {start!r} to {end!r}. "
                "Offsets must be integers within the text."
            )
        if item.get("text", text[start:end]) != text[start:end]:
            raise RstError(f"the text of {layer}[{index}] is not the text at its offsets.")
        extents.append((start, end))
    return extents
