"""GUM's `Discourse=` attribute, which stands in MISC on the first word of each EDU.

It holds the EDU's relation, signals and secondary edges.
"""

import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from spacy.tokens import Doc

from ....doc.annotations import get_edus, set_edus
from ....errors import RstError
from ....tree.inventory import GUM
from ...source import Source
from ..annotated import Tokens
from ..links import Edge, Link, escaped, links_of, read_annotations, roots_of
from ..segments import Segment
from ..units import add_tree
from .rows import Row

KEY = "Discourse"
LINK = re.compile(r"([^:]+):(\d{1,9})(?:->(\d{1,9}))?(?::(\d+)(?::(.*))?)?")
EDGE = re.compile(r";([^:;]+):\d+->(\d+):(\d+):(\d+):?")
# GUM's early releases give neither an order nor the _m of a further nucleus.
MULTINUCLEAR = GUM.multinuclear | {"contrast", "joint", "sequence"}


def read(doc: Doc, rows: Mapping[int, Sequence[Row]], source: Source) -> None:
    """Read a document's `Discourse=` values, if it has any, into its Doc.

    If they are malformed, there is a warning and the Doc gets no tree, but it keeps all else.

    rows: the rows of each token, by its index.
    """
    marked = [(token, row) for token in rows for row in rows[token] if row.misc_value(KEY)]
    if not marked:
        return
    try:
        links = _links([row for _, row in marked], source)
        starts = [token for token, _ in marked]
        if starts[0]:
            links, starts = {"": Link("0", "", ""), **links}, [0, *starts]
        spans = [doc[start:end] for start, end in pairwise([*starts, len(doc)])]
        if not get_edus(doc):
            set_edus(doc, filter(len, spans))
        if [edu.start for edu in get_edus(doc)] != sorted(set(starts)):
            raise source.error(marked[0][1].place, "its EDUs are not those that the labels mark.")
        segments = [Segment(span.text) for span in spans]
        add_tree(doc, segments, roots_of(links, segments, source), source)
    except RstError as fault:
        warnings.warn(f"{fault} So the document's {KEY}= gives no tree.", stacklevel=1)
        return
    filled = {name: links[name] for name, span in zip(links, spans, strict=True) if len(span)}
    read_annotations(filled, numbered(doc, rows), source, short=True)


def values_of(doc: Doc, rows: Mapping[int, Sequence[Row]]) -> dict[int, str]:
    """Return the `Discourse=` value of each EDU, by the index of its first token."""
    values, links = {}, links_of(numbered(doc, rows), short=True)
    for number, (edu, link) in enumerate(zip(get_edus(doc), links, strict=True), 1):
        label = escaped(link.label).removesuffix("_r")
        value = f"{label}:{number}{f'->{link.head}' * (link.head != '0')}:{link.order}"
        value += f":{link.signals}" * (link.head != "0" or link.signals != "_")
        for target, relation, *rest in link.edges:
            value += ":".join([f";{relation}", f"{number}->{target}", *rest])
        values[edu.start] = value
    return values


def numbered(doc: Doc, rows: Mapping[int, Sequence[Row]]) -> Tokens:
    """Return the tokens that signals count: the rows of syntactic words in the whole document."""
    tokens = [doc[index] for index in rows for _ in rows[index]]
    return Tokens(doc, [token.idx for token in tokens], [t.idx + len(t) for t in tokens])


def _links(rows: Iterable[Row], source: Source) -> dict[str, Link]:
    links: dict[str, Link] = {}
    for row in rows:
        primary, *secondary = EDGE.split(row.misc_value(KEY) or "")
        if not (match := LINK.fullmatch(primary)):
            raise source.error(row.place, f"{primary[:40]!r} is not written as relation:id->head.")
        label, name, head, order, signals = match.groups("")
        if name in links:
            raise source.error(row.place, f"duplicate id, first used at {links[name].place}.")
        label += "_m" * (not order and label in MULTINUCLEAR)
        links[name] = Link(head or "0", label, order, signals or "_", place=row.place)
        for start in range(0, len(secondary), 5):
            relation, target, up, down, listed = secondary[start : start + 5]
            links[name].edges.append(Edge(target, relation, up, down, listed or "_"))
    return links
