"""The cost of starting a chunk at each token.

The whole part of a cost says what kind of place it is, and the fraction ranks places of one kind.
"""

from collections.abc import Callable
from itertools import pairwise
from math import inf, log2

import numpy
from numpy.typing import NDArray
from spacy.tokens import Span

from ..doc.blocks import STAND_INS, get_blocks, lists_with_lead_ins
from ..text.structure import kind_and_level
from ..tree.node import Node
from .clauses import is_bound
from .sentences import sentence_starts
from .topics import section_probabilities

Costs = NDArray[numpy.float64]

# The cost of a cut at each kind of place. From SENTENCE on, one cut costs more than two of the kind
# before it.
SECTION = -1  # negative, so a chunk ends here even if more would fit, and keeps to one subject
PARAGRAPH = 0
ITEM = 1
SENTENCE = 3
LEAD_IN = 5  # after a lead-in or a likely title, and at a blank line in code
CLAUSE = 11  # between EDUs, lines of code or rows of a table
WORD = 25
INSIDE_WORD = 55
HEADING = 120  # in a heading, or right after it

SECTION_THRESHOLD = 0.3  # above this probability of a new section, a cut's cost is negative
LONGEST_TITLE = 12  # tokens


def cut_costs(root: Node, size: Callable[[Span], float], limit: float) -> Costs:
    """Return the cost of a cut before each token of the Doc, as an array of shape (tokens,).

    The cost is infinite before whitespace, and inside code, a formula or a table whose `size` is
    within `limit`.
    """
    doc = root.span.doc
    is_space = numpy.array([token.text.isspace() for token in doc])
    after_space = numpy.roll(is_space | doc.to_array("SPACY").astype(bool), 1)
    costs = numpy.where(after_space, WORD, INSIDE_WORD).astype(float)
    _set_edu_costs(costs, root)
    blocks = [b for b in get_blocks(doc) if b.start < root.span.end and root.span.start < b.end]
    for block in blocks:
        _set_costs_inside(costs, block, lambda block: size(block) <= limit)
    _set_costs_between(costs, blocks, root)
    costs[is_space] = inf
    _set_list_costs(costs, root.span, lambda span: size(span) <= limit)
    return costs


def _set_edu_costs(costs: Costs, root: Node) -> None:
    """Set the costs between EDUs.

    A cut is cheaper in a larger subtree, whose parts belong together less, and dearer beside a
    bound clause.
    """
    edus = root.edus
    starts_sentence = dict(zip((edu.start for edu in edus), sentence_starts(edus), strict=True))
    for node in root.flatten().walk():
        for before, after in pairwise(node.children):
            kind = SENTENCE if starts_sentence[after.span.start] else CLAUSE
            is_binding = is_bound(before) or is_bound(after)
            costs[after.span.start] = kind + (is_binding + 1 / log2(2 + len(node.span))) / 2


def _set_costs_inside(costs: Costs, block: Span, fits: Callable[[Span], bool]) -> None:
    """Set the costs inside a heading, code, a formula, a table or front matter."""
    kind, _ = kind_and_level(block.label_)
    if kind == "heading":
        costs[block.start + 1 : block.end] += HEADING
    elif kind in STAND_INS and fits(block):
        costs[block.start + 1 : block.end] = inf
    elif kind in STAND_INS:
        for token in block:
            if token.text.isspace() and (breaks := token.text.count("\n")):
                costs[token.i + 1] = LEAD_IN if breaks > 1 else CLAUSE


def _set_costs_between(costs: Costs, blocks: list[Span], root: Node) -> None:
    """Set the cost at the start of each block after the first."""
    probabilities = section_probabilities(root, blocks)
    has_headings = any(block.label_.startswith("heading") for block in blocks)
    for before, block in pairwise(blocks):
        kind, level = kind_and_level(block.label_)
        kind_before, level_before = kind_and_level(before.label_)
        probability = probabilities.get(block.start, 0)
        if kind_before == "heading" and not (kind == "heading" and level <= level_before):
            cost: float = HEADING
        elif kind == "heading":
            cost = SECTION - 1 / (2 + level)
        elif before.text.endswith((":", "：")) or (not has_headings and _is_title(before)):
            cost = LEAD_IN
        elif block.label_ != "paragraph":
            depth = level + (kind != "item") / 2  # what continues an item lies inside it
            cost = ITEM + depth / (2 + depth)
        elif has_headings:
            cost = PARAGRAPH + (1 - probability) / 2
        else:
            cost = PARAGRAPH + SECTION_THRESHOLD - (1 if _is_title(block) else probability)
        costs[block.start] = cost


def _set_list_costs(costs: Costs, whole: Span, fits: Callable[[Span], bool]) -> None:
    """Make it dear to part a list from its lead-in, and to cut one that fits with its lead-in."""
    is_kept_whole = numpy.zeros(len(costs), bool)
    for lead_in, items in lists_with_lead_ins(whole.doc):
        first, end = items[0].start, items[-1].end
        if whole.start < lead_in.end and end <= whole.end:
            costs[first] = max(costs[first], LEAD_IN)
            sentences = numpy.flatnonzero(costs[lead_in.start : lead_in.end] < CLAUSE)
            start = lead_in.start + sentences.max(initial=0)
            if not is_kept_whole[first] and fits(whole.doc[start:end]):
                is_kept_whole[first:end] = True
    costs[is_kept_whole] += LEAD_IN


def _is_title(block: Span) -> bool:
    """Return whether a block looks like a title: a short paragraph with no final punctuation."""
    is_short = block.label_ == "paragraph" and len(block) <= LONGEST_TITLE
    return is_short and block[-1].text[-1].isalnum()
