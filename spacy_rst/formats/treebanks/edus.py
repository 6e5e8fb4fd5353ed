""".edus: one EDU a line. A blank line ends a paragraph."""

from spacy.tokens import Doc

from ..source import Source
from .segments import BLANK_LINE, Segment, doc_of, segments_of


def read(source: Source) -> list[Doc]:
    lines = source.text().split("\n")
    return [doc_of((Segment(line.strip() or BLANK_LINE) for line in lines), source.nlp)]


def write(doc: Doc) -> bytes:
    return "".join(
        "\n" * segment.text.startswith(BLANK_LINE) + f"{segment.one_line()}\n"
        for segment in segments_of(doc)
    ).encode()
