"""Turn a Doc into the JSON record that the page's scripts draw.

A record's text is what a reader sees, and its offsets count the characters of that.
"""

import re

from spacy.tokens import Doc, Span

from ..doc.annotations import get_connectives, get_edus, get_tree, is_predicted
from ..doc.blocks import BLOCKS, PARAGRAPHS, get_blocks
from ..doc.erst import SIGNALS
from ..doc.formatting import FORMATTING
from ..doc.outline import outline
from ..doc.record import Json
from ..doc.spans import extent_to_json
from ..evaluation.alignment import align
from ..evaluation.counts import counted_relations
from ..extracts.sentences import sentence_starts
from ..extracts.summary import ranked_sentences
from ..formats.jsonl import doc_to_json
from ..formats.treebanks.units import UNLABELLED
from ..text.display import UNPRINTABLE, Direction, direction_of, printable
from ..text.layout import Box, Shown
from ..text.plain_layout import plain_layout
from ..tree.centrality import centralities
from ..tree.node import SPAN
from .page_differences import page_differences

# The fields of each JSON layer that the page draws. A corpus opens faster without the others.
DRAWN = {
    "tree": ("parent", "edu", "role", "relation", "score"),
    "signals": ("node", "edge", "type", "subtype", "tokens"),
    "secondary_edges": ("source", "target", "relation"),
}
DIRECTION_SAMPLE = 5000  # how many characters decide the text's direction


def page_record(doc: Doc, *, is_parsed: bool = False) -> Json:
    """Return the parts of a Doc's JSON that the page draws, and what its scripts cannot work out.

    The additions include each EDU's rank by centrality, the layout, the direction, and the
    relations that a search counts.

    is_parsed: whether a model has just parsed the Doc. Only then is English trusted as its
        language.
    """
    return _record(doc, _shown(doc), is_parsed)


def compared_records(a: Doc, b: Doc) -> list[Json]:
    """Return the records of two analyses of one text.

    Each also has its side of every difference, and its EDUs' positions on a common scale.
    """
    alignment = align(a, b)
    differences = page_differences(alignment)
    records = []
    for side, aligned in enumerate((alignment.a, alignment.b)):
        shown = _shown(aligned.doc)
        record = _record(aligned.doc, shown, is_parsed=False)
        for edu, span in zip(record["edus"], get_edus(aligned.doc), strict=True):
            edu["position"] = aligned.extent(span)[0]
        record["differences"] = [
            _placed(places[side], shown) | {"kind": kind} for kind, *places in differences
        ]
        records.append(record)
    return records


def _shown(doc: Doc) -> Shown:
    blocks = [(block.start_char, block.end_char, block.label_) for block in get_blocks(doc)]
    if PARAGRAPHS.get(doc) == "markdown":
        from ..text.markdown_layout import markdown_layout

        return markdown_layout(doc.text, {start for start, _, _ in blocks})
    return plain_layout(doc.text, blocks, FORMATTING.get(doc) or [], keeps_lines=_is_converted(doc))


def _is_converted(doc: Doc) -> bool:
    return PARAGRAPHS.get(doc) == "blank_lines" and BLOCKS.get(doc) is not None


def _record(doc: Doc, shown: Shown, is_parsed: bool) -> Json:
    whole = doc_to_json(doc)
    whole["signals"] = SIGNALS.json_form().write(doc)  # includes those of predicted connectives
    record: Json = {
        layer: [_drawn(item, fields) for item in whole.get(layer) or ()]
        for layer, fields in DRAWN.items()
    }
    for signal in record["signals"]:
        signal["tokens"] = [_placed(token, shown) for token in signal["tokens"]]
    edus = get_edus(doc)
    record["edus"] = [_placed(extent_to_json(edu), shown) for edu in edus]
    for edu, starts in zip(record["edus"], sentence_starts(edus) if edus else (), strict=True):
        edu |= {"starts_sentence": True} if starts else {}
    for rank, position in enumerate(_most_central_first(doc, edus)):
        record["edus"][position]["rank"] = rank
    direction = direction_of(shown.text[:DIRECTION_SAMPLE])
    return record | {
        "text": UNPRINTABLE.sub(visible, shown.text),
        "connectives": [
            _placed(extent_to_json(span), shown)
            | ({"sense": printable(span.label_)} if span.label_ else {})
            for span in get_connectives(doc)
        ],
        "boxes": [_box(box, shown.text, direction) for box in shown.boxes],
        "marks": [_drawn(mark._asdict(), mark._fields) for mark in shown.marks],
        "relations": (relations := _relation_nodes(doc)),
        "has_tree": bool(relations) or len(record["tree"]) == 1,
        "has_sentences": whole["sentences"] is not None,
        "is_plain": PARAGRAPHS.get(doc) != "markdown" and not _is_converted(doc),
        "is_predicted": is_parsed or is_predicted(doc),
        "direction": direction,
        # Files are read as English whatever they hold. To HTML, "" means unknown.
        "language": "" if doc.lang_ == "xx" or (doc.lang_ == "en" and not is_parsed) else doc.lang_,
    }


def _box(box: Box, text: str, direction: Direction) -> Json:
    """Return a box. A block that is in no other and runs against the text has its own direction."""
    drawn = _drawn(vars(box) | box.details, ("kind", "parent", "start", "end", *box.details))
    words = text[box.start : box.end] if box.start is not None and box.parent is None else ""
    own = direction_of(words[:DIRECTION_SAMPLE], direction)
    return drawn if own == direction else drawn | {"direction": own}


def _relation_nodes(doc: Doc) -> dict[str, list[int]]:
    """Return the relations that `stats` counts, by name, each as the index of a node.

    That node is the satellite, or the first nucleus of a multinuclear relation.
    """
    entries = outline(doc)
    indices = {entry: index for index, entry in enumerate(entries)}
    found: dict[str, list[int]] = {}
    for entry, name, nuclearity in counted_relations(entries):
        if nuclearity == "NN":
            names = (name, SPAN) if name == UNLABELLED else (name,)
            entry = next(nucleus for nucleus in entry.nuclei if nucleus.node.relation in names)
        found.setdefault(printable(name.lower()), []).append(indices[entry])
    return found


def _placed(item: Json, shown: Shown) -> Json:
    """Return an object with its offsets moved from the Doc's text to the text that is shown."""
    start, end = shown.extent(item["start"], item["end"])
    if item.get("split") is not None:
        item = item | {"split": shown.extent(item["split"], item["end"])[0]}
    return item | {"start": start, "end": end}


def _drawn(item: Json, fields: tuple[str, ...]) -> Json:
    kept = ((field, item[field]) for field in fields if item[field] is not None)
    return {field: printable(value) if isinstance(value, str) else value for field, value in kept}


def _most_central_first(doc: Doc, edus: list[Span]) -> list[int]:
    """Return the EDUs' indices, the most central first.

    The page explains the tree, so nuclearity decides. A summary's order only breaks ties.
    """
    root = get_tree(doc)
    if root is None:
        return []
    places = [len(edus)] * len(doc)
    for place, sentence in enumerate(ranked_sentences(root)):
        places[sentence.start : sentence.end] = [place] * len(sentence)
    order = sorted(
        centralities(root), key=lambda s: (s.satellites, places[edus[s.position].start], s)
    )
    return [centrality.position for centrality in order]


def visible(match: re.Match[str]) -> str:
    """Replace an unprintable character by exactly one printable one, so that offsets still hold."""
    return match[0] if match[0] in "\t\n" else " " if match[0].isspace() else "\ufffd"
