"""The blocks of a document: headings, paragraphs, list items, code and tables."""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import Literal, get_args
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, Span

from ..errors import RstError
from ..text.lead_ins import lead_ins, marker_at, nested_by_markers
from ..text.plain import read_plain
from ..text.stops import footnote_numbers, unit_stops
from ..text.structure import (
    Aid,
    Block,
    Edit,
    Prefix,
    Structure,
    kind_and_level,
    label_of,
    seen_characters,
)
from .record import Json, JsonForm, Layer
from .spans import extent_to_json, extents_from_json, ordered, spans_at

Paragraphs = Literal["auto", "blank_lines", "line_breaks", "markdown", "none"]

# What the models read, as one word, in place of these blocks, so that each is one EDU. A bare
# noun would look like the heading of what follows.
STAND_INS = {
    "code": "This is an example.",
    "formula": "This is an example.",
    "table": "This is a table.",
    "front_matter": "Metadata",
}

# Every component asks for the structure, and a Doc's text never changes.
_CACHE: WeakKeyDictionary[Doc, dict[str, Structure]] = WeakKeyDictionary()
_COMPLETED: WeakKeyDictionary[Doc, tuple[Structure, Structure]] = WeakKeyDictionary()


def get_blocks(doc: Doc) -> list[Span]:
    """Return the Doc's blocks as labelled Spans that cover its text.

    Unless blocks are stored, they are detected according to the Doc's `paragraphs` setting.
    """
    blocks = BLOCKS.get(doc) or _cached_structure(doc).blocks
    edges = pairwise([*(block.start for block in blocks), _length(doc)])
    spans = spans_at(doc, list(chain.from_iterable(edges)))
    return [
        Span(doc, span.start, span.end, block.label)
        for span, block in zip(spans, blocks, strict=True)
        if span is not None
    ]


def set_blocks(doc: Doc, blocks: Iterable[Span] | None) -> None:
    """Store labelled Spans as the Doc's blocks. None or an empty list removes the stored ones.

    The text between the given Spans keeps the blocks that the `paragraphs` setting finds in it.
    Raises RstError if the Spans overlap, or if one has no valid block label.
    """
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
    for detected in get_blocks(doc):
        starts_block = True
        for token in detected:
            starts_block |= token.i in resumes
            if starts_block and is_free[token.i]:
                labels[token.idx] = detected.label_ if token.i == detected.start else "paragraph"
                starts_block = False
    BLOCKS.set(doc, [Block(*item) for item in sorted(labels.items())])


def structure_of(doc: Doc) -> Structure:
    """Return the Doc's blocks, and the edits by which the models read other text than it has.

    The result is the same object for as long as the blocks and the `paragraphs` setting stay.
    """
    detected = _cached_structure(doc)
    blocks = BLOCKS.get(doc) or detected.blocks
    source, structure = _COMPLETED.get(doc, (None, detected))
    if source is not detected or structure.blocks != blocks:
        structure = Structure(blocks, _edits(doc, blocks, detected))
        _COMPLETED[doc] = detected, structure
    return structure


def lists_with_lead_ins(doc: Doc) -> list[tuple[Span, list[Span]]]:
    """Return each block that leads into a list, as "…unless:" does, with the blocks of that list.

    They are in text order. A list's blocks include those of the lists in it, which may have
    lead-ins of their own. In a converted document, paragraphs that start with markers such as "(a)"
    are a list too, and are labelled as its items here.
    """
    blocks, text = get_blocks(doc), doc.text
    labels = [block.label_ for block in blocks]
    markers = [marker_at(text, block.start_char) for block in blocks]
    is_stored = BLOCKS.get(doc) is not None
    if is_stored and PARAGRAPHS.get(doc) != "markdown":
        labels = nested_by_markers(labels, markers)
    if not any(label.startswith("item") for label in labels):
        return []
    seen = seen_characters(text, structure_of(doc))

    def text_of(index: int) -> str:
        return "".join(seen[blocks[index].start_char : blocks[index].end_char]).strip()

    # In plain text, an item alone is mostly the first of a list whose rest was not recognised.
    return [
        (blocks[lead], [Span(doc, blocks[at].start, blocks[at].end, labels[at]) for at in members])
        for lead, end in lead_ins(labels, markers, text_of)
        if len(members := range(lead + 1, end)) > 1 or is_stored
    ]


def check_paragraphs(paragraphs: str) -> str:
    """Return a `paragraphs` setting unchanged. Raises RstError if it is not a valid one."""
    if paragraphs not in get_args(Paragraphs):
        choices = ", ".join(get_args(Paragraphs))
        raise RstError(f"Unknown `paragraphs` setting {paragraphs!r}. Choose from: {choices}.")
    return paragraphs


def mark_paragraphs(doc: Doc, paragraphs: str) -> None:
    """Record a `paragraphs` setting on the Doc, so that all components divide it in one way.

    A setting that the Doc already has is kept, and "auto" is not recorded. For Markdown, the blocks
    are stored as well.
    """
    if paragraphs != "auto" and PARAGRAPHS.get(doc) is None:
        PARAGRAPHS.set(doc, paragraphs)
    if PARAGRAPHS.get(doc) == "markdown" and BLOCKS.get(doc) is None:
        BLOCKS.set(doc, _cached_structure(doc).blocks)


def _cached_structure(doc: Doc) -> Structure:
    if not len(doc):  # not cached, since `from_bytes` may yet fill an empty Doc
        return Structure([], [])
    paragraphs, cached = PARAGRAPHS.get(doc) or "auto", _CACHE.setdefault(doc, {})
    if paragraphs not in cached:
        cached[paragraphs] = _detect_structure(doc, paragraphs)
    return cached[paragraphs]


def _detect_structure(doc: Doc, paragraphs: str) -> Structure:
    text = doc.text
    if paragraphs == "markdown":
        from ..text.markdown import read_markdown

        return read_markdown(text)
    blocks, edits = read_plain(text, paragraphs)
    return Structure(blocks, [*footnote_numbers(text), *unit_stops(text), *edits])


def _edits(doc: Doc, blocks: list[Block], detected: Structure) -> list[Edit]:
    """Return the edits that hold for the Doc's blocks, which may be others than were detected."""
    # Where the stored blocks say that a line is something else, its ">" or its name is just text.
    edits = [
        edit
        for edit in detected.edits
        if not isinstance(edit, Prefix)
        or label_of(edit.start, blocks) == label_of(edit.start, detected.blocks)
    ]
    ends = [*(block.start for block in blocks), _length(doc)][1:]
    return edits + [
        Aid(start, end, words)
        for (start, label), end in zip(blocks, ends, strict=True)
        if (words := STAND_INS.get(kind_and_level(label)[0]))
    ]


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


def _json_edges(document: Json) -> Iterator[int]:
    return chain.from_iterable(extents_from_json(document, "blocks"))


# The `paragraphs` setting by which the Doc's text is divided into blocks.
PARAGRAPHS: Layer[str] = Layer("paragraphs", formats=("json",), unpack=check_paragraphs)
# Only blocks that were set, converted or read from Markdown are stored.
BLOCKS: Layer[list[Block]] = Layer(
    "blocks",
    title="blocks",
    formats=("json",),
    pack=lambda blocks: [list(block) for block in blocks],
    unpack=lambda stored: [Block(*block) for block in stored],
    json=JsonForm(_to_json, _from_json, _json_edges),
    is_notable=lambda blocks: any(block.label != "paragraph" for block in blocks),
)
