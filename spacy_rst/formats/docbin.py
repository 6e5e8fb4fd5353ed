""".spacy, spaCy's own DocBin."""

from collections.abc import Iterable, Iterator

from spacy.tokens import Doc, DocBin

from .source import Source


def read(source: Source) -> list[Doc]:
    data = source.path.read_bytes()
    try:
        return list(DocBin().from_bytes(data).get_docs(source.nlp.vocab))
    except (ValueError, LookupError, TypeError, AssertionError):
        raise source.error("contents", "this is not a spaCy DocBin, or it is cut short.") from None


def write(docs: Iterable[Doc]) -> Iterator[bytes]:
    yield DocBin(docs=docs).to_bytes()
