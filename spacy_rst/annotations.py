"""The discourse record on a Doc, and the extensions that are views of it.

The record holds character offsets in the `attrs` of an empty SpanGroup. Real spans would go
stale when tokens merge, and `user_data` is left out of a default DocBin.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from numbers import Real
from typing import Any

import numpy
from spacy.attrs import IDX, LENGTH
from spacy.tokens import Doc, Span, SpanGroup

from .errors import RstError
from .tree.flat import FlatTree, from_flat, to_flat
from .tree.node import Node, leaves

RECORD_KEY = "spacy_rst"
RECORD_VERSION = 1


def read_field(doc: Doc, field: str) -> Any:
    """One field of the record, or None if it was never set."""
    return _record(doc).get(field)


def write_fields(doc: Doc, **fields: Any) -> None:
    """Set fields of the record; None removes one. Copies of a Doc never share the change."""
    record = {**_record(doc), **fields, "version": RECORD_VERSION}
    kept = {field: value for field, value in record.items() if value is not None}
    doc.spans[RECORD_KEY] = SpanGroup(doc, name=RECORD_KEY, attrs=kept)


def get_meta(doc: Doc) -> dict[str, Any]:
    """Facts about the document that files carry, such as its "id". The values are JSON."""
    return dict(read_field(doc, "meta") or {})


def update_meta(doc: Doc, **facts: Any) -> None:
    write_fields(doc, meta={**get_meta(doc), **facts})


def get_edus(doc: Doc) -> list[Span]:
    return [edu for edu in _stored_spans(doc, "edus") if edu is not None]


def set_edus(doc: Doc, edus: Iterable[Span] | None) -> None:
    """Store EDUs that cover the text. New EDUs drop the tree that stood on the old ones."""
    spans = _ordered(doc, edus or [], "EDU")
    edges = [0, *(edge for span in spans for edge in (span.start, span.end)), len(doc)]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        if spans and start < end and doc[start:end].text.strip():
            raise RstError(
                f"No EDU covers {_quoted(doc[start:end])}. EDUs must cover the whole text: "
                "extend a neighbouring EDU or add one."
            )
    offsets = _offsets(spans) or None
    if offsets != read_field(doc, "edus"):
        # After tokens merge, the same EDUs can have other offsets than the stored ones.
        root = get_tree(doc) if read_field(doc, "tree") and spans == get_edus(doc) else None
        write_fields(doc, edus=offsets, tree=to_flat(root) if root else None)


def get_connectives(doc: Doc) -> list[Span]:
    return [span for span in _stored_spans(doc, "connectives") if span is not None]


def set_connectives(doc: Doc, connectives: Iterable[Span] | None) -> None:
    """An empty list says that there are none; None says that nobody has looked."""
    spans = None if connectives is None else _offsets(_ordered(doc, connectives, "connective"))
    write_fields(doc, connectives=spans)


def get_tree(doc: Doc) -> Node | None:
    tree = read_field(doc, "tree")
    return None if tree is None else from_flat(tree, _stored_spans(doc, "edus"))


def set_tree(doc: Doc, root: Node | None) -> None:
    """Store a tree. Its leaves become the Doc's EDUs."""
    if root is None:
        write_fields(doc, tree=None)
        return
    _check_tree(root)
    set_edus(doc, [leaf.span for leaf in leaves(root)])
    write_fields(doc, tree=to_flat(root))


def set_flat_tree(doc: Doc, tree: FlatTree) -> None:
    """Store a well-formed tree over `doc._.edus` without building its nodes."""
    write_fields(doc, edus=_offsets(get_edus(doc)), tree=tree)


def register_extensions() -> None:
    Doc.set_extension("edus", getter=get_edus, setter=set_edus, force=True)
    Doc.set_extension("rst_tree", getter=get_tree, setter=set_tree, force=True)
    Doc.set_extension("connectives", getter=get_connectives, setter=set_connectives, force=True)


def _record(doc: Doc) -> dict[str, Any]:
    if RECORD_KEY not in doc.spans:
        return {}
    record = doc.spans[RECORD_KEY].attrs
    # `Doc.from_docs` and `Doc.from_json` keep the group and lose its attrs.
    if record and record.get("version") != RECORD_VERSION:
        raise RstError(
            f"This Doc's discourse record has format version {record.get('version')}, and this "
            f"spacy-rst reads version {RECORD_VERSION}. Upgrade spacy-rst."
        )
    return record


def _offsets(spans: Sequence[Span]) -> list[int]:
    return [offset for span in spans for offset in (span.start_char, span.end_char)]


def _stored_spans(doc: Doc, field: str) -> list[Span | None]:
    """A token merged across a boundary goes to the first span; one that loses all is None."""
    offsets = read_field(doc, field)
    if not offsets:
        return []
    starts, lengths = doc.to_array([IDX, LENGTH]).astype(numpy.int64).T
    firsts = numpy.searchsorted(starts + lengths, offsets[::2], side="right")
    ends = numpy.searchsorted(starts, offsets[1::2], side="left")
    firsts[1:] = numpy.maximum(firsts[1:], ends[:-1])
    return [_trimmed(doc, a, b) for a, b in zip(firsts.tolist(), ends.tolist(), strict=True)]


def _trimmed(doc: Doc, start: int, end: int) -> Span | None:
    while start < end and doc[start].text.isspace():
        start += 1
    while start < end and doc[end - 1].text.isspace():
        end -= 1
    return Span(doc, start, end) if start < end else None


def _ordered(doc: Doc, spans: Iterable[Span], kind: str) -> list[Span]:
    if isinstance(spans, Span) or not isinstance(spans, Iterable):
        raise RstError(f"The {kind}s must be a list of Spans, not {type(spans).__name__}.")
    kept = []
    for span in spans:
        if not isinstance(span, Span) or span.doc is not doc:
            raise RstError(f"Each {kind} must be a Span of this Doc, such as doc[0:3]: {span!r}")
        trimmed = _trimmed(doc, span.start, span.end)
        if trimmed is None:
            raise RstError(f"The {kind} at token {span.start} holds no text. Leave it out.")
        kept.append(trimmed)
    kept.sort(key=lambda span: span.start)
    for left, right in pairwise(kept):
        if right.start < left.end:
            raise RstError(
                f"The {kind}s {_quoted(left)} and {_quoted(right)} overlap. "
                f"End each {kind} before the next one starts."
            )
    return kept


def _check_tree(root: Node) -> None:
    if not isinstance(root, Node):
        raise RstError(f"A tree must be a spacy_rst.Node or None, not {type(root).__name__}.")
    for node in root.walk():
        if not isinstance(node.span, Span) or not all(isinstance(c, Node) for c in node.children):
            raise RstError("Each Node takes a Span, such as doc[0:3], and Nodes as its children.")
        if not _is_probability(node.score):
            raise RstError(
                f"The node over {_quoted(node.span)} has the score {node.score!r}. "
                "A score is a probability from 0 to 1, or None."
            )
        if node.children and (fault := _fault(node.children)):
            raise RstError(f"The node over {_quoted(node.span)} {fault}.")
    if any(a.span.start > b.span.start for a, b in pairwise(leaves(root))):
        raise RstError("The tree's leaves are out of order. List children in text order.")


def _is_probability(score: Any) -> bool:
    return score is None or (isinstance(score, Real) and 0 <= float(score) <= 1)


def _fault(children: Sequence[Node]) -> str | None:
    if len(children) == 1:
        return "has one child. Use the child in its place"
    if any(child.role not in ("nucleus", "satellite") for child in children):
        return 'has a child whose role is neither "nucleus" nor "satellite"'
    if all(child.role == "satellite" for child in children):
        return "has no nucleus. Make one of its children the nucleus"
    if not all(isinstance(child.relation, str) and child.relation.strip() for child in children):
        return 'has a child with no relation. A satellite\'s nucleus takes "span"'
    return None


def _quoted(span: Span) -> str:
    return f"{span[:10].text[:60]!r} (tokens {span.start} to {span.end})"
