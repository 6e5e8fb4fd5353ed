"""Extractive summaries, of whole sentences or of clauses."""

from collections.abc import Callable
from itertools import pairwise
from math import inf

from spacy.tokens import Doc, Span

from ..doc.arguments import check_size, root_of
from ..doc.blocks import get_blocks
from ..doc.plain_text import PlainText
from ..tree.node import Node, leaves
from .clauses import central_clauses
from .salience import select_greedily, sentences_of
from .sentences import has_full_stop


def summarize(
    source: Doc | Node, budget: float, *, size: Callable[[Span], float] = len, clauses: bool = False
) -> list[Span]:
    """Return the most telling sentences whose sizes add up to at most `budget`, in text order.

    source: a parsed Doc, or any node of its tree.
    size: measures a sentence or a clause; by default it counts tokens.
    clauses: take the most central EDUs instead. An attribution, a condition, a restrictive clause
        and the rest of an interrupted clause stay with their nucleus, or all go. A text with
        neither sentence boundaries nor full stops always gives clauses.
    Raises RstError if the Doc has text but no tree, or the budget is not a number of 0 or more.
    """
    check_size("budget", budget)
    root = root_of(source)
    if root is None:
        return []
    if clauses or not _shows_sentences(root):
        return central_clauses(root, budget, size)
    return sorted(select_greedily(sentences_of(root), budget, size), key=lambda span: span.start)


def summary_text(spans: list[Span]) -> str:
    """Return the Spans that `summarize` gave as one line of text, without markup.

    "…" stands for a formula that was left out of the middle of a sentence.
    """
    if not spans:
        return ""
    plain, blocks = PlainText(spans[0].doc), get_blocks(spans[0].doc)
    before_formula = {a.end for a, b in pairwise(blocks) if b.label_.startswith("formula")}
    runs: list[Span] = []  # of Spans with nothing to see between them
    for span in spans:
        is_next = runs and not plain(runs[-1].end_char, span.start_char)
        runs.append(span.doc[runs.pop().start : span.end] if is_next else span)
    return " ".join(
        plain(run.start_char, run.end_char)
        + " …" * (run.end in before_formula and not has_full_stop(run))
        for run in runs
    )


def ranked_sentences(source: Doc | Node) -> list[Span]:
    """Return the sentences of the prose in the order in which a summary would take them."""
    root = root_of(source)
    return list(select_greedily(sentences_of(root), inf, len)) if root else []


def _shows_sentences(root: Node) -> bool:
    marked = root.span.doc.has_annotation("SENT_START")
    return marked or any(has_full_stop(leaf.span) for leaf in leaves(root))
