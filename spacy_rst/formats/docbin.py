"""The .spacy format, which is spaCy's own DocBin."""

from collections.abc import Iterable, Iterator

from spacy.tokens import Doc, DocBin

from ..doc.annotations import get_meta
from ..errors import RstError
from .source import Source


def read(source: Source) -> list[Doc]:
    """Read the Docs of a .spacy file.

    Raises RstError if it is not a DocBin, or if a newer spacy-rst wrote a Doc's record.
    """
    data = source.path.read_bytes()
    try:
        docs = list(DocBin().from_bytes(data).get_docs(source.nlp.vocab))
    except (ValueError, LookupError, TypeError, AssertionError):
        raise source.error("contents", "this is not a spaCy DocBin, or it is cut short.") from None
    for number, doc in enumerate(docs, 1):
        try:
            get_meta(doc)  # checks the record's version
        except RstError as error:
            raise source.error(f"document {number}", str(error)) from None
    return docs


def write(docs: Iterable[Doc]) -> Iterator[bytes]:
    """Yield the bytes of one DocBin. Raises RstError if a Doc holds an integer of over 64 bits."""
    try:
        yield DocBin(docs=docs).to_bytes()
    except OverflowError:
        raise RstError("A .spacy file holds no number of over 64 bits. Quote it.") from None
