"""The main layers of a Doc's record: EDUs, connectives, the tree and metadata.

The getters and setters here implement `doc._.edus`, `doc._.connectives` and `doc._.rst_tree`.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, repeat
from typing import Any
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, Span

from ..errors import RstError
from ..tree.flat import FlatTree, from_flat, to_flat
from ..tree.index import TreeIndex
from ..tree.inventory import Inventory
from ..tree.node import Node, node_at
from .cache import DocCache
from .record import Json, JsonForm, Layer
from .spans import extent_to_json, extents_from_json, offsets_of, ordered, quoted, spans_at
from .tree_json import check_tree, tree_from_json, tree_to_json


def get_meta(doc: Doc) -> dict[str, Any]:
    """Return a copy of the document's metadata, such as its "id". The values are JSON values."""
    return dict(META.get(doc) or {})


def update_meta(doc: Doc, **facts: Any) -> None:
    """Add entries to the document's metadata, or replace them."""
    META.set(doc, {**get_meta(doc), **facts})


def get_edus(doc: Doc) -> list[Span]:
    """Return the Doc's EDUs in text order, or an empty list if it has none."""
    return [edu for edu in spans_at(doc, EDUS.get(doc)) if edu is not None]


def set_edus(doc: Doc, edus: Iterable[Span] | None) -> None:
    """Store the Doc's EDUs. If they differ from the old ones, the tree is removed.

    edus: Spans of this Doc in any order. None or an empty list removes the EDUs.
    Raises RstError if they overlap, or leave out any text but whitespace.
    """
    spans = ordered(doc, edus or [], "EDU")
    edges = [0, *(edge for span in spans for edge in (span.start, span.end)), len(doc)]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        if spans and start < end and doc[start:end].text.strip():
            raise RstError(
                f"No EDU covers {quoted(doc[start:end])}. EDUs must cover the whole text: "
                "extend a neighbouring EDU or add one."
            )
    # After tokens merge, the same EDUs can have other offsets than the stored ones.
    if offsets_of(spans) != offsets_of(get_edus(doc)):
        EDUS.set(doc, offsets_of(spans) or None)


def get_connectives(doc: Doc) -> list[Span]:
    """Return the Doc's connectives in text order, or an empty list if it has none.

    A connective's `label_` is its sense, such as "contingency.cause.reason", or "" if it has none.
    """
    pairs = zip(spans_at(doc, CONNECTIVES.get(doc)), SENSES.get(doc) or repeat(""), strict=False)
    return [Span(doc, span.start, span.end, sense) for span, sense in pairs if span is not None]


def set_connectives(doc: Doc, connectives: Iterable[Span] | None) -> None:
    """Store the Doc's connectives.

    connectives: Spans of this Doc, whose labels are their senses. An empty list records that the
        text has none, and None that it has not been annotated.
    Raises RstError if they overlap or hold no text.
    """
    spans = [] if connectives is None else ordered(doc, connectives, "connective")
    CONNECTIVES.set(doc, None if connectives is None else offsets_of(spans))
    set_senses(doc, [span.label_ for span in spans])


def set_senses(doc: Doc, senses: list[str]) -> None:
    """Store a sense for each of the Doc's stored connectives, with "" for one that has none."""
    SENSES.set(doc, senses if any(senses) else None)


def second_level(sense: str) -> str:
    """Cut a sense to its class and type: "contingency.cause.reason" gives "contingency.cause"."""
    return ".".join(sense.split(".")[:2])


def get_tree(doc: Doc) -> Node | None:
    """Return the root of the Doc's tree, or None if it has none."""
    index = TREE_INDEX.get(doc) if TREE.get(doc) else None
    return node_at(doc, index, 0) if index else None


def is_replaced(node: Node) -> bool:
    """Tell whether a node was taken from a Doc that has since lost that tree, or got another."""
    origin, doc = node._position and _ORIGINS.get(node._position[0]), node.span.doc
    return origin is not None and origin != (EDUS.get(doc), TREE.get(doc))


def _index_tree(doc: Doc) -> TreeIndex | None:
    edus, tree = EDUS.get(doc), TREE.get(doc)
    root = tree and from_flat(tree, spans_at(doc, edus))
    if not root:
        return None
    _ORIGINS[index := TreeIndex(root)] = edus, tree
    return index


def set_tree(doc: Doc, root: Node | None) -> None:
    """Store a tree, whose leaves become the Doc's EDUs. None removes the tree and keeps the EDUs.

    Raises RstError if the tree is malformed or does not cover the text.
    """
    if root is None:
        TREE.set(doc, None)
        return
    check_tree(root)
    set_edus(doc, root.edus)
    set_flat_tree(doc, to_flat(root))


def set_flat_tree(doc: Doc, tree: FlatTree) -> None:
    """Store a tree over the Doc's present EDUs, without building or checking its nodes."""
    EDUS.set(doc, offsets_of(get_edus(doc)))
    TREE.set(doc, tree)


def is_predicted(doc: Doc) -> bool:
    """Tell whether a model made any of the Doc's tree: it has scores, or its file said so."""
    tree = TREE.get(doc)
    scores = tree["scores"] if tree else ()
    return bool(PREDICTED.get(doc)) or any(score is not None for score in scores)


def _span_to_json(span: Span) -> Json:
    sense = {"sense": span.label_} if span.label else {}
    return {**extent_to_json(span), "text": span.text, **sense}


def _spans_from_json(doc: Doc, document: Json, name: str) -> Iterator[Any]:
    for item, extent in zip(document[name], extents_from_json(document, name), strict=True):
        if not isinstance(sense := item.get("sense") or "", str):
            raise RstError(f'a "sense" must be a string, not {sense!r}.')
        yield doc.char_span(*extent, label=sense, alignment_mode="expand")


def _spans_form(
    name: str, get: Callable[[Doc], list[Span]], set: Callable[[Doc, list[Span]], None]
) -> JsonForm:
    """Return the JSON form of a layer of spans, given its getter and setter."""
    return JsonForm(
        lambda doc: list(map(_span_to_json, get(doc))),
        lambda doc, document: set(doc, list(_spans_from_json(doc, document, name))),
        lambda document: chain.from_iterable(extents_from_json(document, name)),
    )


def _read_tree(doc: Doc, document: Json) -> None:
    if document["tree"]:
        extents = extents_from_json(document, "edus")
        # The tree counts EDUs in the file's order, and the Doc has sorted them.
        by_extent = dict(zip(sorted(extents), get_edus(doc), strict=True))
        set_tree(doc, tree_from_json(document["tree"], [by_extent[extent] for extent in extents]))


# A layer of spans is a flat list of character offsets: start, end, start, end, ...
EDUS: Layer[list[int]] = Layer(
    "edus", formats=("json",), json=_spans_form("edus", get_edus, set_edus)
)
CONNECTIVES: Layer[list[int]] = Layer(
    "connectives",
    title="connectives",
    formats=("json", "tok", "conll", "conllu"),
    json=_spans_form("connectives", get_connectives, set_connectives),
)
# The sense of each connective. JSON has it in the connective's own object.
SENSES: Layer[list[str]] = Layer(
    "senses", title="senses of connectives", formats=("json",), stands_on=(CONNECTIVES,)
)
TREE: Layer[FlatTree] = Layer(
    "tree",
    title="trees",
    formats=("json", "rs3", "rs4", "dis", "rsd", "prompt"),
    stands_on=(EDUS,),
    json=JsonForm(lambda doc: (root := get_tree(doc)) and tree_to_json(root), _read_tree),
)
# The tree was read from a file that holds no scores, but says that a model made it.
PREDICTED: Layer[bool] = Layer(
    "predicted", formats=("json", "rs3", "rs4"), stands_on=(TREE,), unpack=bool
)
TREE_INDEX = DocCache(_index_tree, [EDUS, TREE])
# The stored EDUs and tree from which each of those indexes was made.
_ORIGINS: WeakKeyDictionary[TreeIndex, tuple[object, object]] = WeakKeyDictionary()
META: Layer[dict[str, Any]] = Layer(
    "meta",
    title="metadata",
    formats=("json",),
    is_notable=lambda meta: meta.keys() - {"id", "disrpt_spelling"},
)
# The relations that the tree's file or parser declares. Annotators can choose only among these.
RELATIONS: Layer[Inventory] = Layer(
    "relations", formats=("json",), pack=Inventory.to_lists, unpack=Inventory.from_lists
)
# The kinds of things that the Doc's file held and a Doc cannot. Writing the Doc warns of them.
UNREAD: Layer[list[str]] = Layer("unread")
# A training document's language, and the name of its treebank if that has another relation
# inventory than the model's default one.
LANGUAGE: Layer[str] = Layer("language")
INVENTORY: Layer[str] = Layer("inventory")
# The name of a treebank that shares the default inventory. The trained model accepts it as
# another name for that inventory.
INVENTORY_ALIAS: Layer[str] = Layer("inventory_alias")
