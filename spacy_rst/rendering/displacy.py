"""Draw EDUs, connectives and the dependencies between EDUs with spaCy's displaCy."""

from collections.abc import Mapping, Sequence
from html import escape
from itertools import islice
from typing import Any

import spacy.displacy
from spacy.displacy.templates import TPL_ENT, TPL_ENT_RTL
from spacy.tokens import Doc, Span

from ..doc.annotations import CONNECTIVES, get_connectives, get_edus, get_tree
from ..doc.arguments import root_of
from ..doc.copies import check_not_lost
from ..doc.dependencies import dependencies
from ..doc.record import Json
from ..doc.tree_json import check_tokens_unchanged
from ..errors import RstError
from ..text.display import UNPRINTABLE, Direction, direction_of, printable, wrap
from ..tree.node import Node
from .page_records import DIRECTION_SAMPLE, visible

STYLES = ("dependencies", "edus", "connectives")
LINES = ("text", "lemma", "tag")  # displaCy's three lines for a word, over which an EDU is wrapped
DISTANCES = range(200, 321, 20)  # between two EDUs, in pixels. The least fits a long relation.
EM, GUTTER = 16, 16  # in pixels
ISOLATES = {"ltr": "{}", "rtl": "\u2067{}\u2069"}


def displacy(
    source: Doc | Node,
    style: str = "dependencies",
    *,
    page: bool = False,
    minify: bool = False,
    jupyter: bool | None = None,
    options: Mapping[str, Any] | None = None,
) -> str:
    """Draw a Doc, or a node of its tree, with displaCy. Return the markup, or show it in Jupyter.

    style: "dependencies" for arrows from each EDU to those that depend on it, "edus" for the text
        with each EDU marked with its relation, or "connectives" for the text with those marked.
    page, minify, jupyter, options: as for `spacy.displacy.render`.
    Raises RstError if the style is unknown, or if the Doc has text but lacks what is to be drawn.
    """
    if style not in STYLES:
        raise RstError(f"Unknown style {style!r}. Choose from: {', '.join(STYLES)}.")
    if not isinstance(source, Doc | Node):
        raise RstError(f"Only a Doc or a Node can be drawn, not {type(source).__name__}.")
    if isinstance(source, Node):
        check_tokens_unchanged(source)
    whole = source.span if isinstance(source, Node) else source[:]
    check_not_lost(whole.doc)
    direction, options = direction_of(whole.text[:DIRECTION_SAMPLE]), dict(options or {})
    if style == "dependencies":
        parsed, defaults = _arcs(source, direction, options.get("distance"))
    else:
        marks = _edus(source) if style == "edus" else _connectives(whole)
        parsed, defaults = _marked_text(whole, marks, direction)
    parsed["settings"]["lang"] = whole.doc.lang_ or "xx"
    kind = "dep" if style == "dependencies" else "ent"
    return spacy.displacy.render(
        parsed, kind, page, minify, jupyter, defaults | options, manual=True
    )


def _edus(source: Doc | Node) -> list[tuple[Span, str]]:
    """Return each EDU with its relation to its head, or with "EDU" if there is no tree."""
    if isinstance(source, Doc) and not get_tree(source) and (edus := get_edus(source)):
        return [(edu, "EDU") for edu in edus]
    root, relations = root_of(source), (row.relation for row in dependencies(source))
    return list(zip(root.edus, relations, strict=True)) if root else []


def _connectives(whole: Span) -> list[tuple[Span, str]]:
    if CONNECTIVES.get(whole.doc) is None and whole.text.strip():
        raise RstError(
            'This Doc has no connectives. Run a pipeline with "rst_parser" or "connective_tagger" '
            "on it first."
        )
    spans = get_connectives(whole.doc)
    return [(s, "connective") for s in spans if s.start < whole.end and whole.start < s.end]


def _marked_text(
    whole: Span, marks: Sequence[tuple[Span, str]], direction: Direction
) -> tuple[Json, Json]:
    """Return the input of displaCy's style "ent", and the options that suit it."""
    offset = whole.start_char
    ents = [
        {"start": max(s.start_char - offset, 0), "end": s.end_char - offset, "label": _safe(label)}
        for s, label in marks
    ]
    text = UNPRINTABLE.sub(visible, whole.text)
    # Lines that are marked throughout would overlap in a page that has no doctype.
    template = TPL_ENT_RTL if direction == "rtl" else TPL_ENT
    options = {"template": template.replace("line-height: 1; ", "", 1)}
    return {"text": text, "ents": ents, "settings": {"direction": direction}}, options


def _arcs(source: Doc | Node, direction: Direction, distance: float | None) -> tuple[Json, Json]:
    """Return the input of displaCy's style "dep", and the options that suit it.

    displaCy's own right-to-left layout turns the labels upside down in Chrome. So such a text is
    drawn in the other layout, with its EDUs in reverse order.

    distance: the user's choice. By default it is the least at which every EDU fits on its lines.
    """
    rows = dependencies(source)[:: -1 if direction == "rtl" else 1]
    texts = [printable(row.text) for row in rows]
    fitting = (d for d in DISTANCES if not any(_lines(text, d)[len(LINES) :] for text in texts))
    distance = distance or next(fitting, DISTANCES[-1])
    places = {row.id: place for place, row in enumerate(rows)}
    arcs = []
    for row in filter(lambda row: row.head, rows):
        start, end = sorted((places[row.id], places[row.head]))
        side = "left" if places[row.id] == start else "right"
        arcs.append({"start": start, "end": end, "label": _safe(row.relation), "dir": side})
    words = [_word(_lines(text, distance), direction) for text in texts]
    options = {"distance": distance, "offset_x": distance / 2}
    return {"words": words, "arcs": arcs, "settings": {}}, options


def _lines(text: str, distance: float) -> list[str]:
    """Wrap an EDU to the width of its column, and return at most one line more than is drawn."""
    extents = islice(wrap(text, (distance - GUTTER) / EM), len(LINES) + 1)
    return [text[start:end] for start, end in extents]


def _word(lines: list[str], direction: Direction) -> Json:
    """Return displaCy's word for an EDU. It ends in "…" if there are too many lines."""
    first, second, third, more = [*lines, "", "", ""][:4]
    shown = map(ISOLATES[direction].format, (first, second, third + "…" * bool(more)))
    word = dict(zip(LINES, shown, strict=True))
    return word | {line: _safe(word[line]) for line in LINES[1:]}


def _safe(text: str) -> str:
    """Escape a label, a lemma or a tag. displaCy escapes only words."""
    return escape(printable(text))
