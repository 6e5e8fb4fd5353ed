"""One self-contained HTML page. Each tree runs down it, so that long texts read as texts.

The nodes are siblings in pre-order, placed on a grid with a row an EDU: browsers refuse to nest
elements as deep as trees go.
"""

from collections.abc import Iterable, Iterator, Mapping
from html import escape
from importlib.resources import files
from string import Template

from spacy.tokens import Doc

from ..tree.node import SPAN
from .outline import DOUBTFUL_BELOW, Entry, MarkedText, outline
from .svg import Diagram
from .text import Direction, direction_of, printable


def render_page(
    named_docs: Iterable[tuple[str, Doc]],
    *,
    title: str,
    unreadable: Iterable[tuple[str, str]] = (),
    parsed_by: Mapping[str, str] | None = None,
) -> str:
    """A page with a section for each name and Doc."""
    return Template(_asset("page.html")).substitute(
        title=escape(printable(title)),
        style=_asset("page.css"),
        script=_asset("page.js"),
        doubtful_below=round(100 * DOUBTFUL_BELOW),
        sections="\n".join(line for name, doc in named_docs for line in _section(name, doc)),
    )


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _section(name: str, doc: Doc) -> Iterator[str]:
    yield f'<section><h2 dir="auto">{escape(printable(name))}</h2>'
    entries = outline(doc)
    if not entries:
        yield '<p class="note">This document has no EDUs.</p></section>'
        return
    diagram = Diagram(entries)
    rows, levels = entries[-1].last, max(entry.depth for entry in entries)
    if rows > 1 and not levels:
        yield '<p class="note">These EDUs have no tree. <code>spacy-rst parse</code> adds one.</p>'
    yield "<details><summary>Classic diagram</summary>"
    yield f'<div class="diagram" dir="{diagram.direction}">{diagram.svg()}</div></details>'
    yield f'<div class="tree" dir="{diagram.direction}" style="--rows:{rows};--levels:{levels}">'
    for entry in entries:
        if entry.children:
            yield _span(entry)
        else:
            yield _edu(entry, diagram.texts[entry], diagram.direction)
    yield "</div></section>"


def _span(entry: Entry) -> str:
    hint = escape(f"EDUs {entry.numbers}: {_attachment(entry)}")
    bar = f'<button class="bar" aria-expanded="true" title="{hint}"></button>'
    return _node(entry, "span", bar)


def _edu(entry: Entry, marked: MarkedText, default: Direction) -> str:
    content = "".join(
        f"<mark>{escape(text)}</mark>" if is_connective else escape(text)
        for text, is_connective in marked.runs()
    )
    return _node(
        entry,
        "edu",
        f'<span class="bar" title="EDU {entry.numbers}: {escape(_attachment(entry))}"></span>'
        f'<span class="number">{entry.numbers}</span>'
        f'<p><bdi dir="{direction_of(marked.text, default)}">{content}</bdi></p>',
    )


def _node(entry: Entry, kind: str, content: str) -> str:
    role = entry.node.role + (" doubtful" if entry.doubtful else "")
    score = "" if entry.score is None else f' data-score="{entry.score}"'
    return (
        f'<div class="{kind} {role}" data-depth="{entry.depth}"{score} '
        f'style="--depth:{entry.depth};grid-row:{entry.first}/{entry.last + 1}">'
        f"{_label(entry)}{content}</div>"
    )


def _label(entry: Entry) -> str:
    """The relation, on the edge that faces the first nucleus. Each boundary gets one label."""
    if not entry.parent or not entry.parent.nuclei:
        return ""
    nucleus = entry.parent.nuclei[0]
    if entry is nucleus:
        return ""
    edge, arrow = ("after", "↓") if entry.first < nucleus.first else ("before", "↑")
    name = entry.relation
    if entry.node.role == "nucleus":
        arrow = "↕"
        if entry is entry.parent.nuclei[1] and nucleus.relation not in (name, SPAN):
            name = f"{nucleus.relation} / {name}"
    score = "" if entry.score is None else f" <small>{int(100 * entry.score)}%</small>"
    return f'<span class="relation {edge}">{arrow} <bdi>{escape(name)}</bdi>{score}</span>'


def _attachment(entry: Entry) -> str:
    return ", ".join(filter(None, [entry.node.role, entry.relation]))
