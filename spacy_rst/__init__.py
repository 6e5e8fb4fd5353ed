"""Discourse parsing for spaCy: elementary discourse units and RST trees from raw text."""

from importlib import import_module
from typing import Any

from ._start import paused_gc

with paused_gc():
    from .doc.extensions import register_extensions  # isort: skip  (it declares the layers in order)
    from .doc.erst import SecondaryEdge, Signal
    from .errors import RstError
    from .tree.glosses import extend_spacy_glossary
    from .tree.node import Node

__version__ = "0.2.0"

# These load on first use, so that a program pays only for what it calls. No module of this
# package may have one of these names, since importing it would hide the function.
_LAZY = {
    "load": "pipeline.loading",
    "read": "formats.files",
    "write": "formats.files",
    "loads": "formats.files",
    "dumps": "rendering.strings",
    "evaluate": "evaluation.scoring",
    "render": "rendering.figure",
    "displacy": "rendering.displacy",
    "dependencies": "doc.dependencies",
    "sentence_tree": "extracts.sentence_tree",
    "relation_between": "extracts.between",
    "summarize": "extracts.summary",
    "chunks": "extracts.chunks",
    "relations": "extracts.relations",
}

__all__ = ["Node", "RstError", "SecondaryEdge", "Signal", *_LAZY]


def _node_as_html(node: Node) -> str:
    """Return the diagram that Jupyter shows for a Node, in a box that scrolls."""
    return f'<div style="overflow: auto">{__getattr__("render")(node)}</div>'


Node._repr_html_ = _node_as_html  # type: ignore[attr-defined]
register_extensions()
extend_spacy_glossary()


def __getattr__(name: str) -> Any:
    """Import one of the public functions when it is first used."""
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_LAZY[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
