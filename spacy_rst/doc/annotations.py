"""The discourse layers of a Doc, and the extensions that are views of them."""

from collections.abc import Callable, Iterable
from itertools import chain
from typing import Any

from spacy.tokens import Doc, Span

from ..errors import RstError
from ..tree.flat import FlatTree, from_flat, to_flat
from ..tree.inventory import Inventory
from ..tree.node import Node, leaves
from .record import Json, JsonForm, Layer
from .spans import extent_to_json, extents_from_json, offsets_of, ordered, quoted, spans_at
from .tree_json import check_tree, tree_from_json, tree_to_json


def get_meta(doc: Doc) -> dict[str, Any]:
    """Facts about the document that files carry, such as its "id". The values are JSON."""
    return dict(META.get(doc) or {})


def update_meta(doc: Doc, **facts: Any) -> None:
    META.set(doc, {**get_meta(doc), **facts})


def get_edus(doc: Doc) -> list[Span]:
    return [edu for edu in spans_at(doc, EDUS.get(doc)) if edu is not None]


def set_edus(doc: Doc, edus: Iterable[Span] | None) -> None:
    """Store EDUs that cover the text. New EDUs drop the tree that stood on the old ones."""
    spans = ordered(doc, edus or [], "EDU")
    edges = [0, *(edge for span in spans for edge in (span.start, span.end)), len(doc)]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        if spans and start < end and doc[start:end].text.strip():
            raise RstError(
                f"No EDU covers {quoted(doc[start:end])}. EDUs must cover the whole text: "
                "extend a neighbouring EDU or add one."
            )
    # After tokens merge, the same EDUs can have other offsets than the stored ones.
    if spans != get_edus(doc):
        EDUS.set(doc, offsets_of(spans) or None)


def get_connectives(doc: Doc) -> list[Span]:
    return [span for span in spans_at(doc, CONNECTIVES.get(doc)) if span is not None]


def set_connectives(doc: Doc, connectives: Iterable[Span] | None) -> None:
    """An empty list says that there are none; None says that nobody has looked."""
    spans = None if connectives is None else offsets_of(ordered(doc, connectives, "connective"))
    CONNECTIVES.set(doc, spans)


def get_tree(doc: Doc) -> Node | None:
    tree = TREE.get(doc)
    return None if tree is None else from_flat(tree, spans_at(doc, EDUS.get(doc)))


def set_tree(doc: Doc, root: Node | None) -> None:
    """Store a tree. Its leaves become the Doc's EDUs."""
    if root is None:
        TREE.set(doc, None)
        return
    check_tree(root)
    set_edus(doc, [leaf.span for leaf in leaves(root)])
    set_flat_tree(doc, to_flat(root))


def set_flat_tree(doc: Doc, tree: FlatTree) -> None:
    """Store a well-formed tree over `doc._.edus` without building its nodes."""
    EDUS.set(doc, offsets_of(get_edus(doc)))
    TREE.set(doc, tree)


def _spans_from_json(doc: Doc, document: Json, name: str) -> list[Any]:
    return [doc.char_span(*at, alignment_mode="expand") for at in extents_from_json(document, name)]


def _spans_form(
    name: str, get: Callable[[Doc], list[Span]], set: Callable[[Doc, list[Span]], None]
) -> JsonForm:
    return JsonForm(
        lambda doc: [{**extent_to_json(span), "text": span.text} for span in get(doc)],
        lambda doc, document: set(doc, _spans_from_json(doc, document, name)),
        lambda document: chain.from_iterable(extents_from_json(document, name)),
    )


def _read_tree(doc: Doc, document: Json) -> None:
    if document["tree"]:
        extents = extents_from_json(document, "edus")
        by_extent = dict(
            zip(sorted(extents), get_edus(doc), strict=True)
        )  # the Doc has sorted them
        set_tree(doc, tree_from_json(document["tree"], [by_extent[extent] for extent in extents]))


# Spans are stored as the start and end of each in turn.
EDUS: Layer[list[int]] = Layer(
    "edus", formats=("json",), json=_spans_form("edus", get_edus, set_edus)
)
CONNECTIVES: Layer[list[int]] = Layer(
    "connectives",
    title="connectives",
    formats=("json", "tok", "conll", "conllu"),
    json=_spans_form("connectives", get_connectives, set_connectives),
)
TREE: Layer[FlatTree] = Layer(
    "tree",
    title="trees",
    formats=("json", "rs3", "rs4", "dis", "rsd"),
    stands_on=(EDUS,),
    json=JsonForm(lambda doc: (root := get_tree(doc)) and tree_to_json(root), _read_tree),
)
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
# What a file held that a Doc cannot, to tell whoever writes the Doc again.
UNREAD: Layer[list[str]] = Layer("unread")
# Of a training document: its language, and its treebank if that is not the model's default one.
LANGUAGE: Layer[str] = Layer("language")
INVENTORY: Layer[str] = Layer("inventory")
# The name of a treebank that shares the default inventory. A model accepts it for that one.
INVENTORY_ALIAS: Layer[str] = Layer("inventory_alias")
