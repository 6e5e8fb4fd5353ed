"""The .dis format, which is the bracketed trees of RST-DT, MEGA-DT and Instr-DT."""

import re
from collections.abc import Iterator
from itertools import accumulate

from spacy.tokens import Doc

from ...doc.annotations import get_edus, get_tree
from ...tree.node import SPAN, Node, separate_roots
from ..source import Source
from .megadt import add_layout
from .segments import BLANK_LINE, Segment, non_space_length, segments_of
from .units import Unit, assemble

TOKEN = re.compile(
    r"""\(\s*(?P<open>Root|Nucleus|Satellite)\b
      | \(\s*(?P<numbers>span|leaf)\s[\d\s]*\)
      | \(\s*rel2par\s(?P<relation>[^()]*)\)
      | \(\s*text\s*_!(?P<text>.*?)_!\s*\)
      | \(\s*text\s*(?P<tagged>(?-i:(?:<s>\s*)?<EDU>.*?</EDU>(?:\s*</s>)?))\s*\)
      | (?P<close>\))
      | (?P<skip>//\s*TT_ERR|\(\s*prom\s[\d\s]*\))
      | (?P<other>\S[^\n]{0,30})""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
NEXT_TEXT = re.compile(r"\(\s*text\s*(?:_!|<EDU>)")
INSTR_DT_TEXT = re.compile(r"\s*(?:<s>\s*)?<EDU>")
# The format has no way to quote its own marks, so a character of each is written as in XML.
ESCAPE = re.compile(r"&#(33|38|40|41|60);")
NEEDS_ESCAPE = re.compile(r"(?<=_)!|<(?=P>|EDU>)|&(?=#(?:33|38|40|41|60);)")
MAX_INDENT = 40  # or a deep tree's file would grow with the square of its depth


def read(source: Source) -> list[Doc]:
    """Read a .dis file as one Doc, with any sentences and paragraphs from MEGA-DT's other files.

    Raises RstError if the brackets are unbalanced, or a node lacks its text, relation or nucleus.
    """
    roots: list[Unit] = []
    segments: list[Segment] = []
    open_units: list[Unit] = []
    leaves: set[Unit] = set()
    relations: set[str] = set()
    sentence_ended = False
    for place, kind, value in _tokens(source):
        if kind == "open":
            unit = Unit(place, "satellite" if value.lower() == "satellite" else "nucleus", "")
            _check_opening(value, place, open_units, leaves, source)
            (open_units[-1].children if open_units else roots).append(unit)
            open_units.append(unit)
        elif not open_units:
            raise source.error(place, "unbalanced brackets: the tree is already closed here.")
        elif kind == "close":
            _check_closed(open_units.pop(), source, is_root=not open_units)
        elif kind == "relation":
            name = _unescaped(value.strip())
            open_units[-1].relation = SPAN if name.lower() == SPAN else name
            relations.add(open_units[-1].relation)
        elif kind == "numbers":  # they are often wrong, so the order of the leaves counts instead
            leaves.update(open_units[-1:] if value.lower() == "leaf" else ())
        else:
            if NEXT_TEXT.search(value):
                raise source.error(place, "this text has no closing mark.")
            if open_units[-1].segment or open_units[-1].children:
                raise source.error(place, "this node already has its text or children.")
            segment, sentence_ended = _segment(value, sentence_ended)
            open_units[-1].segment = segment
            leaves.add(open_units[-1])
            segments.append(segment)
    if open_units:
        raise source.error(open_units[-1].place, "unbalanced brackets: this node is never closed.")
    add_layout(segments, source, unlabelled=relations <= {SPAN})
    return [assemble(segments, roots, source)]


def write(doc: Doc) -> bytes:
    """Return a Doc as a .dis file. If it has no tree, each EDU is written as a root.

    Raises RstError if the Doc has text but no EDUs.
    """
    segments = segments_of(doc)
    texts = [_escaped(segment.text.strip()).replace(BLANK_LINE, "<P>") for segment in segments]
    for index, segment in enumerate(segments[1:]):
        texts[index] += "<P>" * segment.text.startswith(BLANK_LINE)
    root = get_tree(doc)
    edus = get_edus(doc)
    firsts = {edu.start: number for number, edu in enumerate(edus, 1)}
    lasts = {edu.end: number for number, edu in enumerate(edus, 1)}
    trees = separate_roots(root) if root else [Node(edu) for edu in edus]
    pending: list[tuple[Node | None, int]] = [(tree, 0) for tree in reversed(trees)]
    lines = []
    while pending:
        node, depth = pending.pop()
        indent = "  " * min(depth, MAX_INDENT)
        if node is None:
            lines.append(f"{indent})\n")
            continue
        first, last = firsts[node.span.start], lasts[node.span.end]
        role = node.role.title() if depth else "Root"
        name = _escaped(node.relation or "").replace("(", "&#40;").replace(")", "&#41;")
        relation = f" (rel2par {name})" if depth else ""
        if node.children:
            lines.append(f"{indent}( {role} (span {first} {last}){relation}\n")
            pending += [(None, depth), *((child, depth + 1) for child in reversed(node.children))]
        else:
            text = texts[first - 1]
            lines.append(f"{indent}( {role} (leaf {first}){relation} (text _!{text}_!) )\n")
    return "".join(lines).encode()


def _tokens(source: Source) -> Iterator[tuple[str, str, str]]:
    """Yield the place, kind and value of each token. A kind is the name of a group in TOKEN."""
    text = source.text()
    line, counted = 1, 0
    for token in TOKEN.finditer(text):
        line += text.count("\n", counted, token.start())
        counted, kind = token.start(), token.lastgroup or "other"
        if kind == "other":
            raise source.error(
                f"line {line}",
                f"cannot read {token[0]!r}. Look for unbalanced brackets or a missing _! mark.",
            )
        if kind != "skip":
            yield f"line {line}", kind, token[kind]


def _check_opening(
    role: str, place: str, open_units: list[Unit], leaves: set[Unit], source: Source
) -> None:
    if open_units and (open_units[-1] in leaves or role.lower() == "root"):
        raise source.error(open_units[-1].place, "unbalanced brackets: this node is never closed.")
    if not open_units and role.lower() != "root":
        raise source.error(place, f"unbalanced brackets: this {role} stands outside any Root.")


def _check_closed(unit: Unit, source: Source, *, is_root: bool) -> None:
    if not unit.children and not unit.segment:
        raise source.error(unit.place, "this node has neither text nor children.")
    if not is_root and not unit.relation:
        raise source.error(unit.place, "this node has no rel2par.")
    if len(unit.children) > 1 and all(child.role == "satellite" for child in unit.children):
        raise source.error(unit.place, "this node has no nucleus.")


def _segment(text: str, sentence_ended: bool) -> tuple[Segment, bool]:
    """Return a leaf's text without its markup, and whether the markup ends a sentence after it.

    sentence_ended: the same flag for the leaf before.
    """
    text = re.sub(r"(?<!\s)\s*<P>\s*", BLANK_LINE, text).replace("<P>", BLANK_LINE)
    if not INSTR_DT_TEXT.match(text):
        return Segment(_unescaped(text)), False
    pieces = re.split(r"</?s>", re.sub(r"</?EDU>", "", text))
    edges = list(accumulate(map(non_space_length, pieces[:-1])))
    segment = Segment(
        " ".join(filter(None, (piece.strip(" ") for piece in pieces))),
        [0, *edges] if sentence_ended else edges,
    )
    return segment, len(pieces) > 1 and not pieces[-1].strip()


def _escaped(text: str) -> str:
    return NEEDS_ESCAPE.sub(lambda match: f"&#{ord(match[0])};", text)


def _unescaped(text: str) -> str:
    return ESCAPE.sub(lambda match: chr(int(match[1])), text)
