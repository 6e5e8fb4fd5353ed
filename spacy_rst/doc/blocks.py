"""The blocks of a document: headings, paragraphs, list items, code and tables."""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import Literal, get_args
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, Span

from ..errors import RstError
from ..text.plain import read_plain
from ..text.stops import abbreviation_stops, footnote_numbers
from ..text.structure import Block, Edit, Structure, kind_and_level
from .record import Json, JsonForm, Layer
from .spans import extent_to_json, extents_from_json, ordered, spans_at

Paragraphs = Literal["auto", "blank_lines", "line_breaks", "markdown", "none"]

# What the models read, as one word, in place of these blocks, so that each is one EDU. A bare
# noun would look like the heading of what follows.
STAND_INS = {"code": "This is an example.", "table": "This is a table.", "front_matter": "Metadata"}

# Every component asks for the structure, and a Doc's text never changes.
_READ: WeakKeyDictionary[Doc, dict[str, Structure]] = WeakKeyDictionary()


def get_blocks(doc: Doc) -> list[Span]:
    """Labelled Spans that cover the text."""
    blocks = BLOCKS.get(doc) or _read(doc).blocks
    edges = pairwise([*(block.start for block in blocks), _length(doc)])
    spans = spans_at(doc, list(chain.from_iterable(edges)))
    return [
        Span(doc, span.start, span.end, block.label)
        for span, block in zip(spans, blocks, strict=True)
        if span is not None
    ]


def set_blocks(doc: Doc, blocks: Iterable[Span] | None) -> None:
    """The text between them keeps the blocks that the `paragraphs` setting finds in it."""
    given = [] if blocks is None else list(blocks) if isinstance(blocks, Iterator) else blocks
    spans = ordered(doc, given, "block")
    labels = {}
    for span, labelled in zip(spans, sorted(given, key=lambda span: span.start), strict=True):
        kind_and_level(labelled.label_)
        labels[span.start_char] = labelled.label_
    BLOCKS.set(doc, None)
    if not spans:
        return
    is_free = [not token.is_space for token in doc]
    for span in spans:
        is_free[span.start : span.end] = [False] * len(span)
    resumes = {span.end for span in spans}
    for found in get_blocks(doc):
        starts_block = True
        for token in found:
            starts_block |= token.i in resumes
            if starts_block and is_free[token.i]:
                labels[token.idx] = found.label_ if token.i == found.start else "paragraph"
                starts_block = False
    BLOCKS.set(doc, [Block(*item) for item in sorted(labels.items())])


def structure_of(doc: Doc) -> Structure:
    """The Doc's blocks, and where the models read something else than its text."""
    blocks, edits = _read(doc)
    blocks = BLOCKS.get(doc) or blocks
    ends = [*(block.start for block in blocks), _length(doc)][1:]
    stand_ins = [
        Edit(start, end, word)
        for (start, label), end in zip(blocks, ends, strict=True)
        if (word := STAND_INS.get(kind_and_level(label)[0]))
    ]
    return Structure(blocks, edits + stand_ins)


def check_paragraphs(paragraphs: str) -> str:
    if paragraphs not in get_args(Paragraphs):
        choices = ", ".join(get_args(Paragraphs))
        raise RstError(f"Unknown `paragraphs` setting {paragraphs!r}. Choose from: {choices}.")
    return paragraphs


def mark_paragraphs(doc: Doc, paragraphs: str) -> None:
    """Note the layout on the Doc, for every later reader of it. What it says already wins."""
    if paragraphs != "auto" and PARAGRAPHS.get(doc) is None:
        PARAGRAPHS.set(doc, paragraphs)
    if PARAGRAPHS.get(doc) == "markdown" and BLOCKS.get(doc) is None:
        BLOCKS.set(doc, _read(doc).blocks)


def _read(doc: Doc) -> Structure:
    if not len(doc):  # it may yet be filled, by `from_bytes`
        return Structure([], [])
    paragraphs, known = PARAGRAPHS.get(doc) or "auto", _READ.setdefault(doc, {})
    if paragraphs not in known:
        known[paragraphs] = _read_anew(doc, paragraphs)
    return known[paragraphs]


def _read_anew(doc: Doc, paragraphs: str) -> Structure:
    text = doc.text
    if paragraphs == "markdown":
        from ..text.markdown import read_markdown

        return read_markdown(text)
    blocks, edits = read_plain(text, paragraphs)
    # The models know the abbreviations that the tokenizer knows, which keep their stop.
    stops = [stop for stop in abbreviation_stops(text) if doc.char_span(stop.start, stop.end)]
    return Structure(blocks, [*footnote_numbers(text), *stops, *edits])


def _length(doc: Doc) -> int:
    return doc[-1].idx + len(doc[-1]) if len(doc) else 0


def _to_json(doc: Doc) -> list[Json]:
    return [{**extent_to_json(span), "label": span.label_} for span in get_blocks(doc)]


def _from_json(doc: Doc, document: Json) -> None:
    labelled = zip(extents_from_json(document, "blocks"), document["blocks"], strict=True)
    spans = [
        doc.char_span(*at, str(item["label"]), alignment_mode="expand") for at, item in labelled
    ]
    set_blocks(doc, [span for span in spans if span is not None])


PARAGRAPHS: Layer[str] = Layer("paragraphs", formats=("json",), unpack=check_paragraphs)
# Only blocks that were set or read from Markdown are stored, and only these bind the tree.
BLOCKS: Layer[list[Block]] = Layer(
    "blocks",
    title="blocks",
    formats=("json",),
    pack=lambda blocks: [list(block) for block in blocks],
    unpack=lambda stored: [Block(*block) for block in stored],
    json=JsonForm(
        _to_json,
        _from_json,
        lambda document: chain.from_iterable(extents_from_json(document, "blocks")),
    ),
    is_notable=lambda blocks: any(block.label != "paragraph" for block in blocks),
)
