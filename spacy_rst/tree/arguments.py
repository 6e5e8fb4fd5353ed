"""Checks on what users pass to the functions that work on a tree."""

from numbers import Real

from spacy.tokens import Doc

from ..errors import RstError
from .node import Node


def root_of(source: Doc | Node) -> Node | None:
    """A Doc's tree, or the node itself. None only for a blank Doc."""
    if isinstance(source, Node):
        return source
    if not isinstance(source, Doc):
        raise RstError(f"Expected a Doc or a Node, not {type(source).__name__}.")
    root = source._.rst_tree
    if root is None and source.text.strip():
        raise RstError('This Doc has no tree. Run a pipeline with "rst_parser" on it first.')
    return root


def check_size(name: str, value: float) -> None:
    if not isinstance(value, Real) or not value >= 0:
        raise RstError(f"`{name}` must be a number, 0 or more, not {value!r}.")
