"""The extension attributes of Doc and Span. Each is a view of a layer in the Doc's record."""

from typing import Any

from spacy.tokens import Doc, Span

from . import blocks  # first, since JSON lists the layers in the order of their declaration

from . import annotations, erst, headings  # isort: skip


def register_extensions() -> None:
    """Add spacy-rst's attributes to `Doc._` and `Span._`."""
    views: dict[str, Any] = {
        "blocks": (blocks.get_blocks, blocks.set_blocks),
        "edus": (annotations.get_edus, annotations.set_edus),
        "rst_tree": (annotations.get_tree, annotations.set_tree),
        "connectives": (annotations.get_connectives, annotations.set_connectives),
        "signals": (erst.get_signals, erst.set_signals),
        "secondary_edges": (erst.get_secondary_edges, erst.set_secondary_edges),
    }
    for name, (getter, setter) in views.items():
        Doc.set_extension(name, getter=getter, setter=setter, force=True)
    Span.set_extension("headings", getter=headings.get_headings, force=True)
