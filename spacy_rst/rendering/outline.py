"""What every picture needs to know of each node, in one flat list."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from spacy.tokens import Doc, Span

from ..annotations import get_connectives, get_edus, get_tree
from ..errors import RstError
from ..tree.node import Node
from .text import printable

DOUBTFUL_BELOW = 0.5  # the model thinks the decision more likely wrong than right


@dataclass(eq=False, repr=False)
class Entry:
    """A node in its place. `first` and `last` number the Doc's EDUs from 1."""

    node: Node
    parent: "Entry | None"
    depth: int
    first: int
    last: int
    children: list["Entry"] = field(default_factory=list)
    nuclei: list["Entry"] = field(default_factory=list)

    @property
    def numbers(self) -> str:
        return f"{self.first}-{self.last}" if self.children else str(self.first)

    @property
    def relation(self) -> str:
        return printable(self.node.relation or "")

    @property
    def score(self) -> float | None:
        """The probability of the decision that joined this node to its siblings."""
        return self.parent.node.score if self.parent else None

    @property
    def doubtful(self) -> bool:
        return self.score is not None and self.score < DOUBTFUL_BELOW


def outline(source: Doc | Node) -> list[Entry]:
    """The nodes in pre-order. EDUs that have no tree stand side by side, as roots."""
    if isinstance(source, Node):
        roots = [source]
        number = 1 + sum(edu.end <= source.span.start for edu in get_edus(source.span.doc))
    elif isinstance(source, Doc):
        tree = get_tree(source)
        roots = [tree] if tree else [Node(edu) for edu in get_edus(source)]
        number = 1
    else:
        raise RstError(f"Only a Doc or a Node can be drawn, not {type(source).__name__}.")
    entries = []
    pending: list[tuple[Node, Entry | None]] = [(root, None) for root in reversed(roots)]
    while pending:
        node, parent = pending.pop()
        entry = Entry(node, parent, parent.depth + 1 if parent else 0, number, number)
        entries.append(entry)
        if parent:
            parent.children.append(entry)
        number += not node.children
        pending.extend((child, entry) for child in reversed(node.children))
    for entry in reversed(entries):
        if entry.children:
            entry.last = entry.children[-1].last
            entry.nuclei = [child for child in entry.children if child.node.role == "nucleus"]
    return entries


def connective_tokens(doc: Doc) -> set[int]:
    return {token for span in get_connectives(doc) for token in range(span.start, span.end)}


@dataclass(frozen=True)
class MarkedText:
    """An EDU's printable text, with a flag a character for being in a connective."""

    text: str
    flags: list[bool]

    @classmethod
    def of(cls, edu: Span, connectives: set[int]) -> "MarkedText":
        parts: list[str] = []
        flags: list[bool] = []
        gap = False
        for token in edu:
            word, marked = printable(token.text), token.i in connectives
            if word and parts and (gap or token.text[0].isspace()):
                parts.append(" ")
                flags.append(marked and flags[-1])
            if word:
                parts.append(word)
                flags += [marked] * len(word)
            gap = token.text_with_ws[-1].isspace()
        return cls("".join(parts), flags)

    def runs(self, start: int = 0, end: int | None = None) -> Iterator[tuple[str, bool]]:
        """Stretches of the text, each wholly inside or outside connectives."""
        for marked, run in groupby(self.flags[start:end]):
            length = len(list(run))
            yield self.text[start : start + length], marked
            start += length
