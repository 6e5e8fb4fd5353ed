"""Tell how far a node reaches, by the sentences and paragraphs of the gold document."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..doc.blocks import get_blocks
from ..formats.jsonl import has_sentences
from .alignment import AlignedDoc, Extent

WITHIN_SENTENCE = "within_sentence"
ACROSS_SENTENCES = "across_sentences"  # of one paragraph
WITHIN_PARAGRAPH = "within_paragraph"  # stands for those two in a document without sentences
ACROSS_PARAGRAPHS = "across_paragraphs"


class Layout(NamedTuple):
    """Whether a gold document marks its sentences, and whether it has several paragraphs."""

    has_sentences: bool
    has_paragraphs: bool


class Levels:
    """Finds the level of any node, gold or predicted. Each block counts as a paragraph."""

    def __init__(self, gold: AlignedDoc) -> None:
        sentences = gold.doc.sents if has_sentences(gold.doc) else ()
        self._sentences = [gold.positions[span.start] for span in sentences]
        self._paragraphs = [gold.positions[span.start] for span in get_blocks(gold.doc)]
        self.layout = Layout(bool(self._sentences), len(self._paragraphs) > 1)

    def of(self, node: Extent) -> str:
        """Return the level of the node that has this extent."""
        if _any_inside(self._paragraphs, node):
            return ACROSS_PARAGRAPHS
        if not self._sentences:
            return WITHIN_PARAGRAPH
        return ACROSS_SENTENCES if _any_inside(self._sentences, node) else WITHIN_SENTENCE


def known_levels(layouts: Sequence[Layout]) -> dict[str, bool]:
    """Return the levels that a report lists, and whether the gold documents can tell each."""
    sentences = [layout.has_sentences for layout in layouts]
    paragraphs = any(layout.has_paragraphs for layout in layouts)
    return {
        WITHIN_SENTENCE: any(sentences),
        ACROSS_SENTENCES: any(sentences),
        **({WITHIN_PARAGRAPH: True} if paragraphs and not all(sentences) else {}),
        ACROSS_PARAGRAPHS: paragraphs,
    }


def notes_on_levels(layouts: Sequence[Layout]) -> Iterator[str]:
    """Yield a sentence for each thing that the gold documents lack for the scores by level."""
    total = len(layouts)
    no_sentences = sum(not layout.has_sentences for layout in layouts)
    no_paragraphs = sum(not layout.has_paragraphs for layout in layouts)
    if no_sentences == total == no_paragraphs:
        yield "No scores by level: the gold marks neither sentences nor paragraphs."
        return
    if no_sentences == total:
        yield "No scores within or across sentences: the gold marks no sentences."
    elif no_sentences:
        yield (
            "The scores within and across sentences leave out the gold documents that mark no "
            f"sentences: {no_sentences} of {total}."
        )
    if no_paragraphs == total:
        yield (
            "No scores across paragraphs: the gold has no paragraph breaks, so the level across "
            "sentences has every node above a sentence."
        )
    elif no_paragraphs:
        yield f"Gold documents that count as one paragraph: {no_paragraphs} of {total}."


def _any_inside(starts: list[int], node: Extent) -> bool:
    return bisect_right(starts, node[0]) < bisect_left(starts, node[1])
