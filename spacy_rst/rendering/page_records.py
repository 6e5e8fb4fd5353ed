"""Turn a Doc into the JSON record that the page's scripts draw."""

import re
from dataclasses import asdict

from spacy.tokens import Doc, Span

from ..doc.annotations import get_edus, get_tree
from ..doc.blocks import BLOCKS, PARAGRAPHS, STAND_INS, get_blocks, kind_and_level, structure_of
from ..doc.erst import SIGNALS
from ..doc.record import Json
from ..evaluation.alignment import align
from ..evaluation.differences import find_differences
from ..extracts.sentences import sentence_starts
from ..extracts.summary import ranked_sentences
from ..formats.jsonl import doc_to_json
from ..text.display import UNPRINTABLE, direction_of, printable
from ..tree.centrality import centralities

# The fields of each JSON layer that the page draws. A corpus opens faster without the others.
DRAWN = {
    "edus": ("start", "end"),
    "connectives": ("start", "end"),
    "tree": ("parent", "edu", "role", "relation", "score"),
    "signals": ("node", "edge", "type", "subtype", "tokens"),
    "secondary_edges": ("source", "target", "relation"),
}
FENCE = re.compile(r"\A(```|~~~).*\n|\n[ \t]*(```|~~~)\S*\Z")
DIRECTION_SAMPLE = 5000  # how many characters decide the text's direction


def page_record(doc: Doc, *, is_parsed: bool = False) -> Json:
    """Return the parts of a Doc's JSON that the page draws, and what its scripts cannot work out.

    The additions include each EDU's rank by centrality, the blocks, the markup and the direction.

    is_parsed: whether a model has just parsed the Doc. Only then is English trusted as its
        language.
    """
    whole = doc_to_json(doc)
    whole["signals"] = SIGNALS.json_form().write(doc)  # includes those of predicted connectives
    record: Json = {
        layer: [_drawn(item, fields) for item in whole.get(layer) or ()]
        for layer, fields in DRAWN.items()
    }
    edus = get_edus(doc)
    for edu, starts in zip(record["edus"], sentence_starts(edus) if edus else (), strict=True):
        edu |= {"starts_sentence": True} if starts else {}
    for rank, position in enumerate(_most_central_first(doc, edus)):
        record["edus"][position]["rank"] = rank
    return record | {
        "text": UNPRINTABLE.sub(visible, whole["text"]),
        "has_sentences": whole["sentences"] is not None,
        "blocks": BLOCKS.json_form().write(doc),
        "markup": _markup(doc),
        "direction": direction_of(whole["text"][:DIRECTION_SAMPLE]),
        # Files are read as English whatever they hold. To HTML, "" means unknown.
        "language": "" if doc.lang_ == "xx" or (doc.lang_ == "en" and not is_parsed) else doc.lang_,
    }


def compared_records(a: Doc, b: Doc) -> list[Json]:
    """Return the records of two analyses of one text.

    Each also has its side of every difference, and its EDUs' positions on a common scale.
    """
    alignment = align(a, b)
    differences = find_differences(alignment)
    records = []
    sides_a, sides_b = [diff.a for diff in differences], [diff.b for diff in differences]
    for aligned, sides in ((alignment.a, sides_a), (alignment.b, sides_b)):
        record = page_record(aligned.doc)
        for edu, span in zip(record["edus"], get_edus(aligned.doc), strict=True):
            edu["position"] = aligned.extent(span)[0]
        record["differences"] = [
            {**asdict(side), "kind": diff.kind, "relation": printable(side.relation or "")}
            for diff, side in zip(differences, sides, strict=True)
        ]
        records.append(record)
    return records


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


def _markup(doc: Doc) -> list[Json]:
    """Return the stretches of Markdown source to hide, each with the `reading` to show instead."""
    if PARAGRAPHS.get(doc) != "markdown":
        return []
    blocks, edits = structure_of(doc)
    verbatim = {start for start, label in blocks if kind_and_level(label)[0] in STAND_INS}
    markup = [
        (start, end, UNPRINTABLE.sub(visible, reading))
        for start, end, reading in edits
        if start not in verbatim
    ]
    for block in get_blocks(doc):
        for fence in FENCE.finditer(block.text) if block.label_.startswith("code") else ():
            markup.append((block.start_char + fence.start(), block.start_char + fence.end(), ""))
    return [{"start": start, "end": end, "reading": reading} for start, end, reading in markup]
