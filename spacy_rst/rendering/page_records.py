"""What the page is given of a Doc: the parts of its JSON that it draws, and a few facts more."""

import re
from dataclasses import asdict

from spacy.tokens import Doc, Span

from ..doc.annotations import get_edus, get_tree
from ..doc.blocks import PARAGRAPHS, STAND_INS, get_blocks, kind_and_level, structure_of
from ..doc.erst import SIGNALS
from ..doc.record import Json
from ..doc.spans import extent_to_json
from ..evaluation.alignment import align
from ..evaluation.differences import differences_in
from ..extracts.sentences import sentence_starts
from ..extracts.summary import ranked_sentences
from ..formats.jsonl import doc_to_json
from ..text.display import UNPRINTABLE, direction_of, printable
from ..tree.centrality import standings

# The fields of each JSON layer that the page draws. A corpus opens faster without the others.
DRAWN = {
    "edus": ("start", "end"),
    "connectives": ("start", "end"),
    "tree": ("parent", "edu", "role", "relation", "score"),
    "signals": ("node", "edge", "type", "subtype", "tokens"),
    "secondary_edges": ("source", "target", "relation"),
}
FENCE = re.compile(r"\A(```|~~~).*\n|\n[ \t]*(```|~~~)\S*\Z")
DIRECTION_SAMPLE = 5000  # characters


def page_record(doc: Doc, *, is_parsed: bool = False) -> Json:
    whole = doc_to_json(doc)
    whole["signals"] = SIGNALS.json_form().write(doc)  # with those of predicted connectives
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
        "text": UNPRINTABLE.sub(_visible, whole["text"]),
        "has_sentences": whole["sentences"] is not None,
        "blocks": [{**extent_to_json(span), "label": span.label_} for span in get_blocks(doc)],
        "markup": _markup(doc),
        "direction": direction_of(whole["text"][:DIRECTION_SAMPLE]),
        # Files are read as English whatever they hold. To HTML, "" means unknown.
        "language": "" if doc.lang_ == "xx" or (doc.lang_ == "en" and not is_parsed) else doc.lang_,
    }


def compared_records(a: Doc, b: Doc) -> list[Json]:
    """Each has its own side of every difference, and its EDUs' positions on a common scale."""
    alignment = align(a, b)
    found = differences_in(alignment)
    records = []
    for ruler, sides in ((alignment.a, [d.a for d in found]), (alignment.b, [d.b for d in found])):
        record = page_record(ruler.doc)
        for edu, span in zip(record["edus"], get_edus(ruler.doc), strict=True):
            edu["position"] = ruler.extent(span)[0]
        record["differences"] = [
            {**asdict(side), "kind": one.kind, "relation": printable(side.relation or "")}
            for one, side in zip(found, sides, strict=True)
        ]
        records.append(record)
    return records


def _drawn(item: Json, fields: tuple[str, ...]) -> Json:
    kept = ((field, item[field]) for field in fields if item[field] is not None)
    return {field: printable(value) if isinstance(value, str) else value for field, value in kept}


def _most_central_first(doc: Doc, edus: list[Span]) -> list[int]:
    """The page explains the tree, so nuclearity decides. A summary's order breaks the ties."""
    root = get_tree(doc)
    if root is None:
        return []
    places = [len(edus)] * len(doc)
    for place, sentence in enumerate(ranked_sentences(root)):
        places[sentence.start : sentence.end] = [place] * len(sentence)
    found = sorted(standings(root), key=lambda s: (s.satellites, places[edus[s.position].start], s))
    return [standing.position for standing in found]


def _visible(found: re.Match[str]) -> str:
    """One character for one, so that offsets hold."""
    return found[0] if found[0] in "\t\n" else " " if found[0].isspace() else "\ufffd"


def _markup(doc: Doc) -> list[Json]:
    """Where Markdown's source is not what its reader should see, and the `reading` for it."""
    if PARAGRAPHS.get(doc) != "markdown":
        return []
    blocks, edits = structure_of(doc)
    verbatim = {start for start, label in blocks if kind_and_level(label)[0] in STAND_INS}
    markup = [
        (start, end, UNPRINTABLE.sub(_visible, reading))
        for start, end, reading in edits
        if start not in verbatim
    ]
    for block in get_blocks(doc):
        for fence in FENCE.finditer(block.text) if block.label_.startswith("code") else ():
            markup.append((block.start_char + fence.start(), block.start_char + fence.end(), ""))
    return [{"start": start, "end": end, "reading": reading} for start, end, reading in markup]
