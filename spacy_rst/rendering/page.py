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
from ..tree.glosses import glosses
from ..tree.inventory import GUM
from ..tree.node import SPAN
from .page_records import compared_records, page_record

STYLES = ["base", "card", "reading", "outline", "diagram", "corpus", "comparison"]
# These files are joined into one script, in this order.
SCRIPTS = """
    dom glosses analysis passages text choice card controls folding reading outline
    zoom diagram-layout diagram-drawing diagram search corpus comparison title main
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
        "relations": _relation_counts(records),
        "glosses": glosses(),
        "glossary": sorted(GUM.names),
        "unreadable": [
            {"name": printable(name), "cause": printable(cause)} for name, cause in unreadable
        ],
    }
    data = [_data('id="contents"', contents), *(_data('class="document"', r) for r in records)]
    return Template(_asset("page.html")).substitute(
        title=escape(printable(title)),
        style="\n".join(_asset(f"{name}.css") for name in STYLES),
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
    }


def _relation_counts(records: list[Json]) -> list[tuple[str, int]]:
    items = (item for record in records for item in record["tree"] + record["secondary_edges"])
    counts = Counter(item.get("relation", SPAN) for item in items)
    return sorted((name, count) for name, count in counts.items() if name != SPAN)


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
