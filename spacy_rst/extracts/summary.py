"""Extractive summaries, of whole sentences or of clauses."""

import re
from collections.abc import Callable
from itertools import chain, pairwise
from math import inf

from spacy.tokens import Doc, Span

from ..doc.arguments import check_size, root_of
from ..doc.blocks import get_blocks, lists_with_lead_ins
from ..doc.plain_text import PlainText, hidden_extents
from ..tree.node import Node, leaves
from .clauses import central_clauses
from .passages import Passage, Sentence, passages_of, resumed_sentences, sentences_of
from .prose import Prose
from .salience import select_greedily
from .sentences import has_full_stop
from .tokens import with_tokens_cut

NUMBERED = re.compile(r"\W*\d[\W\d_]*(\w)")  # an item's number, and the first letter after it
LONG_LIST = 60  # tokens


def summarize(
    source: Doc | Node, budget: float, *, size: Callable[[Span], float] = len, clauses: bool = False
) -> list[Span]:
    """Return the most telling sentences whose sizes add up to at most `budget`, in text order.

    Only prose is taken, and a repeated sentence once. A lead-in and its list are taken whole or not
    at all. A sentence that a comment or struck text interrupts gives a Span for each part. If such
    text starts or ends inside a token, the Spans belong to a new Doc with the same text.

    source: a parsed Doc, or any node of its tree.
    size: measures a sentence or a clause; by default it counts tokens.
    clauses: take the most central EDUs instead. An attribution, a condition, a restrictive clause
        and the rest of an interrupted clause stay with their nucleus, or all go. A text with
        neither sentence boundaries nor full stops always gives clauses.
    Raises RstError if the Doc has text but no tree, or the budget is not a number of 0 or more.
    """
    check_size("budget", budget)
    given = root_of(source)
    if given is None:
        return []
    root = with_tokens_cut(given, chain.from_iterable(hidden_extents(given.span.doc)))
    prose, lists = Prose(root.span.doc), lists_with_lead_ins(root.span.doc)
    sentences = sentences_of(root, prose)

    def select(candidates: list[Sentence], lists: list[tuple[Span, list[Span]]]) -> list[Span]:
        if clauses or not _shows_sentences(root):
            passages = passages_of(sorted(candidates, key=lambda s: s.centrality), lists)
            spans = central_clauses(root, passages, prose, budget, size)
        else:
            passages = passages_of(candidates, lists)
            chosen = select_greedily(sentences, passages, budget, size)
            spans = [part for passage in chosen for part in passage.parts]
        return sorted(_without_listed(spans, passages), key=lambda span: span.start)

    # A contract can be one lead-in with one list. If nothing else fits, its clauses stand alone.
    bodies = {lead_in.end for lead_in, items in lists if _are_numbered_clauses(items)}
    lists = [*lists, *resumed_sentences(prose, get_blocks(root.span.doc), lists)]
    if (summary := select(sentences, lists)) or not bodies:
        return summary
    others = [(lead_in, items) for lead_in, items in lists if lead_in.end not in bodies]
    return select([sentence for sentence in sentences if sentence.span.end not in bodies], others)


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
    """Return all sentences of the prose, each time the one that adds most to those before it."""
    root = root_of(source)
    sentences = sentences_of(root) if root else []
    ranked = select_greedily(sentences, [Passage([s]) for s in sentences], inf, len)
    return [passage.sentences[0].span for passage in ranked]


def _shows_sentences(root: Node) -> bool:
    marked = root.span.doc.has_annotation("SENT_START")
    return marked or any(has_full_stop(leaf.span) for leaf in leaves(root))


def _are_numbered_clauses(items: list[Span]) -> bool:
    """Tell whether a list is long, and its items are numbered and do not continue a sentence."""
    openings = (NUMBERED.match(item.text) for item in items if item.label_ == items[0].label_)
    is_long = items[-1].end - items[0].start > LONG_LIST
    return is_long and all(opening and not opening[1].islower() for opening in openings)


def _without_listed(spans: list[Span], passages: list[Passage]) -> list[Span]:
    """Leave out the sentences that a list among the spans has too."""
    starts = {span.start for span in spans}
    lists = (p for p in passages if p.is_list and p.parts[0].start in starts)
    listed = {sentence.wording for passage in lists for sentence in passage.sentences}
    repeats = (p for p in passages if not p.is_list and p.sentences[0].wording in listed)
    tokens = {token.i for passage in repeats for token in passage.sentences[0].span}
    return [span for span in spans if span.start not in tokens]
