"""The .edus format, which has one EDU on each line and a blank line between paragraphs."""

from spacy.tokens import Doc

from ..source import Source
from .segments import BLANK_LINE, Segment, doc_of, segments_of


def read(source: Source) -> list[Doc]:
    """Read an .edus file as one Doc, with EDUs and no tree."""
    lines = source.text().split("\n")
    return [doc_of((Segment(line.strip() or BLANK_LINE) for line in lines), source.nlp)]


def write(doc: Doc) -> bytes:
    """Return a Doc's EDUs as an .edus file. Raises RstError if it has text but no EDUs."""
    return "".join(
        "\n" * segment.text.startswith(BLANK_LINE) + f"{segment.one_line()}\n"
        for segment in segments_of(doc)
    ).encode()
