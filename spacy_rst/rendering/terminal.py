"""Draw a tree as indented lines of text."""

from spacy.tokens import Doc

from ..doc.outline import Entry, outline
from ..text.display import printable
from ..tree.node import SPAN

# Indentation starts again after this many levels, or a deep tree would print mostly blanks.
LEVELS_ACROSS = 24


def draw_tree(doc: Doc) -> str:
    """Return a Doc's tree as text, with a line for each node.

    A line has the node's role, its relation, its EDU numbers and, for an EDU, its text.
    """
    lines = []
    guides: list[str] = []
    for entry in outline(doc):
        if entry.parent is None:
            lines.append(_caption(entry))
            continue
        is_last = entry.last == entry.parent.last
        level = entry.depth - 1
        hidden = level - level % LEVELS_ACROSS
        del guides[level:]
        indent = (f"+{hidden} " if hidden else "") + "".join(guides[hidden:])
        lines.append(indent + ("└─ " if is_last else "├─ ") + _caption(entry))
        guides.append("   " if is_last else "│  ")
    return "\n".join(lines)


def _caption(entry: Entry) -> str:
    node = entry.node
    role = "" if node.role == "root" else node.role[0].upper()
    relation = "" if node.relation in (None, SPAN) else entry.relation
    text = "" if node.children else printable(node.span.text)
    return " ".join(filter(None, [role, relation, f"[{entry.numbers}]", text]))
