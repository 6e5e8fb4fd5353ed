"""Checks on the arguments that users pass to the functions that work on a tree."""

from numbers import Real

from spacy.tokens import Doc

from ..errors import RstError
from ..tree.node import Node
from .annotations import get_tree
from .copies import check_not_lost
from .tree_json import check_tokens_unchanged


def root_of(source: Doc | Node) -> Node | None:
    """Return the tree of a Doc, or the Node itself if one is given.

    Returns None only for a Doc that holds nothing but whitespace.
    Raises RstError if `source` has another type, is a Doc with text and no tree, or is a Node
    from before the Doc's tokens changed.
    """
    if isinstance(source, Node):
        check_tokens_unchanged(source)
        return source
    if not isinstance(source, Doc):
        raise RstError(f"Expected a Doc or a Node, not {type(source).__name__}.")
    check_not_lost(source)
    root = get_tree(source)
    if root is None and source.text.strip():
        raise RstError('This Doc has no tree. Run a pipeline with "rst_parser" on it first.')
    return root


def check_size(name: str, value: float) -> None:
    """Raise RstError unless `value`, the argument called `name`, is a number of 0 or more."""
    if not isinstance(value, Real) or not value >= 0:
        raise RstError(f"`{name}` must be a number, 0 or more, not {value!r}.")
