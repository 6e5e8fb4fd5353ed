"""Build one self-contained HTML page: documents as JSON, and the scripts in `web/` to draw them."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from html import escape
from importlib.resources import files
from string import Template
from typing import NamedTuple

from spacy.tokens import Doc

from ..doc.outline import DOUBTFUL_BELOW
from ..doc.record import Json
from ..text.display import printable
from ..tree.glosses import glosses, sense_glosses
from ..tree.inventory import GUM, Inventory
from .page_records import compared_records, page_record

STYLES = "base card reading layout margin outline diagram corpus comparison"
# These files are joined into one script, in this order.
SCRIPTS = """
    dom glosses analysis passages text choice card controls place folding layout margin reading
    outline zoom diagram-layout diagram-drawing diagram words search hits csv corpus differences
    comparison title main
"""


class _Document(NamedTuple):
    name: str
    records: list[Json]  # one, or the two that are compared
    model: str | None = None


def render_page(
    named_docs: Iterable[tuple[str, Doc]],
    *,
    title: str,
    unreadable: Iterable[tuple[str, str]] = (),
    parsed_by: Mapping[str, str] | None = None,
) -> str:
    """Return the HTML of a page in which to read and explore Docs.

    named_docs: each Doc, after the name to list it under.
    unreadable: the name of each file that was left out, and the cause.
    parsed_by: the model's name, by the name of each document that a model has just parsed.
    """
    documents = []
    for name, doc in named_docs:
        model = (parsed_by or {}).get(name)
        documents.append(_Document(name, [page_record(doc, is_parsed=bool(model))], model))
    return _page(documents, title, unreadable)


def render_comparison(
    pairs: Iterable[tuple[str, Doc, Doc]],
    *,
    title: str,
    sides: tuple[str, str],
    unreadable: Iterable[tuple[str, str]] = (),
) -> str:
    """Return the HTML of a page that shows two analyses of each text side by side.

    pairs: each text's name, and its two Docs.
    sides: whose analyses they are, such as the two annotators' names.
    unreadable: the name of each file that was left out, and the cause.
    """
    documents = [_Document(name, compared_records(a, b)) for name, a, b in pairs]
    return _page(documents, title, unreadable, [printable(side) for side in sides])


def _page(
    documents: list[_Document],
    title: str,
    unreadable: Iterable[tuple[str, str]],
    sides: list[str] | None = None,
) -> str:
    documents = sorted(documents, key=lambda document: _natural_order(document.name))
    records = [record for document in documents for record in document.records]
    contents = {
        "title": printable(title),
        "sides": sides,
        "doubtful_below": round(100 * DOUBTFUL_BELOW),
        "documents": [_entry(document) for document in documents],
        "relations": _relations(records),
        "glosses": glosses(),
        "senses": sense_glosses(),
        "glossary": sorted(GUM.names),
        "unreadable": [
            {"name": printable(name), "cause": printable(cause)} for name, cause in unreadable
        ],
    }
    data = [_data('id="contents"', contents), *(_data('class="document"', r) for r in records)]
    return Template(_asset("page.html")).substitute(
        title=escape(printable(title)),
        style="\n".join(_asset(f"{name}.css") for name in STYLES.split()),
        script="\n".join(_asset(f"{name}.js") for name in SCRIPTS.split()),
        data="\n".join(data),
    )


def _entry(document: _Document) -> Json:
    """Return what the page's list of documents shows of one, before it reads the full record."""
    first = document.records[0]
    return {
        "name": printable(document.name),
        "model": document.model and printable(document.model),
        "edus": len(first["edus"]),
        "differences": len(first["differences"]) if "differences" in first else None,
        "has_trees": [record["has_tree"] for record in document.records],
    }


def _relations(records: list[Json]) -> list[Json]:
    """Return each relation's name and class, and how often the trees and secondary edges use it."""
    counts: Counter[str] = Counter()
    for record in records:
        counts.update({name: len(nodes) for name, nodes in record["relations"].items()})
    edges = Counter(e["relation"].lower() for record in records for e in record["secondary_edges"])
    inventory = Inventory.of(counts | edges)
    return [
        {
            "name": name,
            "group": inventory.class_of(name),
            "count": counts[name],
            "edges": edges[name],
        }
        for name in sorted(counts | edges)
    ]


def _natural_order(name: str) -> list[tuple[int, str]]:
    """Return a sort key by which doc2 comes before doc10."""
    parts = re.split(r"([0-9]+)", name.casefold())
    return [
        (len(part.lstrip("0")), part.lstrip("0")) if index % 2 else (0, part)
        for index, part in enumerate(parts)
    ]


def _data(attribute: str, content: Json) -> str:
    """Return a script element that holds JSON. Each "<" is escaped, so no text can end it."""
    dumped = json.dumps(content, ensure_ascii=False, separators=(",", ":")).replace("<", r"\u003c")
    return f'<script type="application/json" {attribute}>{dumped}</script>'


def _asset(name: str) -> str:
    return files(__package__).joinpath("web", name).read_text(encoding="utf-8")
