"""Noticing a copy of a Doc that spaCy has made without the discourse record.

`Doc.from_json` and `Doc.from_docs` keep the record's span group, and lose what it holds.
`Span.as_doc` keeps no span group. The one thing that it passes on and that can carry a mark, unseen
and without a warning when the Doc is stored, is the function that finds noun chunks.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from spacy.errors import Errors
from spacy.tokens import Doc

from ..errors import RstError

RECORD_KEY = "spacy_rst"


@dataclass(frozen=True)
class _Marked:
    """A Doc's `noun_chunks_iterator`, which works as before."""

    iterator: Callable[[Any], Any] | None
    lang: str

    def __call__(self, doclike: Any) -> Any:
        if self.iterator is None:
            raise NotImplementedError(Errors.E894.format(lang=self.lang))
        return self.iterator(doclike)


def mark_as_annotated(doc: Any) -> None:
    """Mark a Doc that has a record, so that the copies from `Span.as_doc` are marked too."""
    if not isinstance(doc.noun_chunks_iterator, _Marked):
        doc.noun_chunks_iterator = _Marked(doc.noun_chunks_iterator, doc.vocab.lang)


def check_not_lost(doc: Doc) -> None:
    """Raise RstError if the Doc is a copy that has lost the annotations of its original."""
    group = doc.spans.get(RECORD_KEY)
    if group is not None and not group.attrs:
        raise RstError(
            "This Doc comes from `Doc.from_json` or `Doc.from_docs`, which drop discourse "
            "annotations. Run the pipeline on it again. To store a parsed Doc, use a DocBin, or "
            'spacy_rst.dumps(doc, "json").'
        )
    if group is None and isinstance(getattr(doc, "noun_chunks_iterator", None), _Marked):
        raise RstError(
            "This Doc comes from `Span.as_doc`, which drops discourse annotations, or its "
            "`doc.spans` were cleared, which hold them. Run the pipeline on it, or use the "
            "original Span's `._.rst_node`."
        )
