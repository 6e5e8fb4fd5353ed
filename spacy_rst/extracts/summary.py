"""An extractive summary."""

from collections.abc import Callable
from math import inf

from spacy.tokens import Doc, Span

from ..tree.arguments import check_size, root_of
from ..tree.node import Node, leaves
from .clauses import central_clauses
from .salience import best_first, sentences_of
from .sentences import has_full_stop


def summarize(
    source: Doc | Node, budget: float, *, size: Callable[[Span], float] = len, clauses: bool = False
) -> list[Span]:
    """The most telling sentences whose sizes add up to at most `budget`, in text order.

    size: measures a sentence or a clause; by default it counts tokens.
    clauses: take the most central EDUs instead. An attribution, a condition, a restrictive clause
        and the rest of an interrupted clause stay with their nucleus, or all go.
    """
    check_size("budget", budget)
    root = root_of(source)
    if root is None:
        return []
    if clauses or not _shows_sentences(root):
        return central_clauses(root, budget, size)
    return sorted(best_first(sentences_of(root), budget, size), key=lambda span: span.start)


def ranked_sentences(source: Doc | Node) -> list[Span]:
    """The sentences in the order in which a summary takes them."""
    root = root_of(source)
    return list(best_first(sentences_of(root), inf, len)) if root else []


def _shows_sentences(root: Node) -> bool:
    marked = root.span.doc.has_annotation("SENT_START")
    return marked or any(has_full_stop(leaf.span) for leaf in leaves(root))
