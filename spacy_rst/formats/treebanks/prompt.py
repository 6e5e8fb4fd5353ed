r"""The .prompt format, which is a text with its tree written into it, for a language model to read.

    {Although it rained, concession> we walked <purpose to save money. |sequence We ate.}

An arrow points from a satellite to its nucleus, and a bar stands before a later nucleus. `<` binds
most tightly and `|` least, so a nucleus seldom needs braces. A node that these rules cannot give,
such as one with two satellites, has a bar before its first nucleus too: `{|span A <x B <y C}`.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from spacy.tokens import Doc, Span

from ...doc.annotations import EDUS, get_edus, get_tree, set_flat_tree
from ...errors import RstError
from ...tree.flat import to_flat
from ...tree.node import SPAN, UNATTACHED, Node, Role, join
from ..source import Source
from .segments import required_edus, tokenized

# Common tokenizers make one token of most of these names, and several of GUM's own.
SHORT_NAMES = {
    "adversative-antithesis": "rejected",
    "adversative-concession": "concession",
    "adversative-contrast": "contrast",
    "attribution-negative": "denial",
    "attribution-positive": "attribution",
    "causal-cause": "cause",
    "causal-result": "result",
    "context-background": "background",
    "context-circumstance": "setting",
    "contingency-condition": "condition",
    "elaboration-additional": "detail",
    "elaboration-attribute": "description",
    "evaluation-comment": "comment",
    "explanation-evidence": "evidence",
    "explanation-justify": "justify",
    "explanation-motivation": "motivation",
    "joint-disjunction": "alternative",
    "joint-list": "list",
    "joint-other": "joint",
    "joint-sequence": "sequence",
    "mode-manner": "manner",
    "mode-means": "means",
    "organization-heading": "heading",
    "organization-phatic": "aside",
    "organization-preparation": "intro",
    "purpose-attribute": "function",
    "purpose-goal": "purpose",
    "restatement-partial": "recap",
    "restatement-repetition": "repeat",
    "same-unit": "continued",
    "topic-question": "question",
    "topic-solutionhood": "problem",
    SPAN: SPAN,
    UNATTACHED: UNATTACHED,
}
LONG_NAMES = {short: name for name, short in SHORT_NAMES.items()}
VERBATIM = "verbatim"  # stands before a tree whose relations are not GUM's, and keep their names

# The nuclearities of a node and of a nucleus in it that needs no braces.
BINDS_TIGHTER = {("NS", "NS"), ("SN", "NS"), ("SN", "SN"), ("NN", "NS"), ("NN", "SN")}
# What a pair of braces may hold, with "o" for each EDU or inner pair.
ONE_NODE = re.compile(r"(?:o>)*\|o(?:[<|]o)*")
NESTED = re.compile(r"(?:o>)*o(?:<o)*(?:\|(?:o>)*o(?:<o)*)*")

# A reader would change a carriage return, and take a text with null characters for binary data.
LETTERS = {"\r": "r", "\0": "0"}
CHARACTERS = {letter: character for character, letter in LETTERS.items()}
ESCAPED_IN_TEXT = re.compile(r"[{}<>|\\\r\0]")
ESCAPED_IN_NAME = re.compile(r"[{}<>|\\\s\0]")
ESCAPE = r"\\[{}<>|\\\sr0]"
NAME = rf"(?:{ESCAPE}|[^{{}}<>|\\\s])++"
MARK = re.compile(rf"{ESCAPE}|[<|](?P<before>{NAME})\s|\s(?P<after>{NAME})>|[{{}}<>|\\]")
OPENING = re.compile(rf"\s*+({VERBATIM})?\s*+(\{{)?")


@dataclass
class _Token:
    """A brace, an operator, or a part of the tree.

    kind: the brace, the operator's sign, or "o" for a part.
    offset: where it starts in the file.
    relation: that of an operator.
    node: that of a part, once it is built.
    """

    kind: str
    offset: int
    relation: str = SPAN
    node: Node | None = None


def read(source: Source) -> list[Doc]:
    """Read a .prompt file as one Doc. Whitespace outside the outermost braces is not its text.

    Raises RstError, with the line's number, if the braces or operators form no tree.
    """
    tokens, text, edges = _scanned(source)
    doc = tokenized(text, source.nlp, edges)
    EDUS.set(doc, edges or None)
    if root := _tree(tokens, iter(get_edus(doc)), source):
        set_flat_tree(doc, to_flat(root))
    return [doc]


def write(doc: Doc) -> bytes:
    """Return a Doc as a .prompt file. If it has no tree, each EDU stands in braces of its own.

    Raises RstError if the Doc has text but no EDUs.
    """
    text, edus, root = doc.text, required_edus(doc), get_tree(doc)
    relations = {node.relation or SPAN for node in root.walk()} if root else set()
    is_gum = relations <= SHORT_NAMES.keys()
    names = SHORT_NAMES if is_gum else {name: _escaped(name, ESCAPED_IN_NAME) for name in relations}
    pending = _parts(root, names) if root else [x for edu in edus for x in ("{", Node(edu), "}")]
    pending.reverse()
    pieces, end = ["{" if is_gum else VERBATIM + " {"], 0
    marks: list[str] = []
    while pending:
        item = pending.pop()
        if isinstance(item, Node) and item.children:
            pending += reversed(_parts(item, names))
        elif isinstance(item, Node):
            start = item.span.start_char
            pieces += [_escaped(text[end:start]), *marks, _escaped(item.span.text)]
            marks, end = [], item.span.end_char
        else:  # a mark stands next to its EDU, so one that opens waits for the gap to be written
            (marks if item[0] in "{<|" else pieces).append(item)
    return "".join([*pieces, _escaped(text[end:]), "}\n"]).encode()


def _parts(node: Node, names: Mapping[str, str]) -> list[Node | str]:
    """Return a node's children among their braces and operators, or an EDU by itself."""
    if not node.children:
        return [node]
    parts: list[Node | str] = []
    form, head = _form(node), [child.role for child in node.children].index("nucleus")
    for number, child in enumerate(node.children):
        name, is_nucleus = names[child.relation or SPAN], child.role == "nucleus"
        if number > head or (number == head and not form):
            parts.append(f"{'|' if is_nucleus else '<'}{name} ")
        is_bare = not child.children or (is_nucleus and (form, _form(child)) in BINDS_TIGHTER)
        parts += [child] if is_bare else ["{", child, "}"]
        if number < head:
            parts.append(f" {name}>")
    return parts


def _form(node: Node) -> str | None:
    """Return "NS", "SN" or "NN", or None if the node's first nucleus needs an operator."""
    nuclearity, relations = node.nuclearity or "", [child.relation for child in node.children]
    if "S" not in nuclearity:
        return "NN" if relations[0] == relations[1] else None
    is_pair = len(relations) == 2 and relations[nuclearity.index("N")] == SPAN
    return nuclearity if is_pair else None


def _scanned(source: Source) -> tuple[list[_Token], str, list[int]]:
    """Return the file's tokens, the text between them, and the start and end of each EDU in it."""
    content = source.text()
    opening = OPENING.match(content)
    assert opening is not None
    if not opening[2]:
        raise _error(source, opening.end(), 'expected "{". The whole text stands in braces.')
    tokens, pieces, edges = [_Token("{", opening.start(2))], [], []
    at, length, depth = opening.end(), 0, 1
    for mark in MARK.finditer(content, at):
        if re.fullmatch(ESCAPE, mark[0]):
            continue
        raw = content[at : mark.start()]
        pieces.append(piece := _unescaped(raw))
        if piece.strip():
            tokens.append(_Token("o", mark.start() - len(raw.lstrip())))
            edges += [length + len(piece) - len(piece.lstrip()), length + len(piece.rstrip())]
        tokens.append(_token(mark, source, is_verbatim=bool(opening[1])))
        at, length = mark.end(), length + len(piece)
        depth += (mark[0] == "{") - (mark[0] == "}")
        if not depth:
            break
    if not depth and (rest := content[at:].lstrip()):
        cause = f"unbalanced braces: {rest[:30]!r} stands after the last one that closes."
        raise _error(source, len(content) - len(rest), cause)
    return tokens, "".join(pieces), edges


def _token(mark: re.Match[str], source: Source, *, is_verbatim: bool) -> _Token:
    """Return the token of a brace or an operator. Raises RstError for any other mark."""
    if mark[0] in ("{", "}"):
        return _Token(mark[0], mark.start())
    if not mark.lastgroup or not (name := _unescaped(mark[mark.lastgroup])).strip():
        cause = 'is no "<name ", " name>" or "|name ". In the text, put a backslash before it.'
        sign = ">" if mark["after"] else mark[0][0]
        raise _error(source, mark.start(), f'this "{sign}" {cause}')
    offset = mark.start(mark.lastgroup)
    if not is_verbatim and name not in LONG_NAMES:
        raise _error(
            source,
            offset,
            f"unknown relation {name[:30]!r}. Choose from: {', '.join(sorted(LONG_NAMES))}. Or "
            f'put "{VERBATIM}" before the first brace, to use names of your own.',
        )
    kind = mark[0][0] if mark["before"] else ">"
    return _Token(kind, offset, name if is_verbatim else LONG_NAMES[name])


def _tree(tokens: list[_Token], edus: Iterator[Span], source: Source) -> Node | None:
    """Return the tree that the tokens give, or None if they are only EDUs side by side."""
    groups: list[list[_Token]] = []  # each starts with its brace
    for token in tokens:
        if token.kind == "{":
            groups.append([])
        if token.kind != "}":
            groups[-1].append(replace(token, node=Node(next(edus))) if token.kind == "o" else token)
            continue
        brace, *group = groups.pop()
        are_edus = all(part.node and not part.node.children for part in group)
        if not groups and are_edus and len(group) != 1:
            return None
        node = _node([*group, token], source)
        if not groups:
            return node
        groups[-1].append(_Token("o", brace.offset, node=node))
    raise _error(source, groups[-1][0].offset, 'unbalanced braces: this "{" is never closed.')


def _node(group: list[_Token], source: Source) -> Node:
    """Return the node for the tokens after an opening brace, the last of which closes it."""
    shape = "".join(token.kind for token in group)
    match = ONE_NODE.match(shape) or NESTED.match(shape)
    if not match or match.end() < len(group) - 1:
        raise _error(
            source,
            group[match.end() if match else 0].offset,
            'expected parts with one "<name ", " name>" or "|name " between each two. A satellite '
            "that has satellites of its own needs braces.",
        )
    children = []
    for number, token in enumerate(group):
        if token.node:  # the brace, which is last, stands in for a missing operator
            before, after = group[number - 1], group[number + 1]
            operator = after if after.kind == ">" else before if before.kind != ">" else group[-1]
            role: Role = "satellite" if operator.kind in "<>" else "nucleus"
            children.append(_labelled(token.node, role, operator.relation))
    if match.re is ONE_NODE:
        return join(children) if children[1:] else children[0]
    nuclei, start = [], 0
    for part in shape.split("|"):
        end = start + part.count("o")
        nuclei.append(_with_satellites(children[start:end], head=part.count(">")))
        start = end
    if not (bars := [token.relation for token in group if token.kind == "|"]):
        return nuclei[0]
    pairs = zip(nuclei, [bars[0], *bars], strict=True)
    return join([_labelled(node, "nucleus", relation) for node, relation in pairs])


def _with_satellites(nodes: Sequence[Node], head: int) -> Node:
    """Attach the satellites after `nodes[head]` to it one by one, and then those before it."""
    node = nodes[head]
    for satellite in nodes[head + 1 :]:
        node = join([_labelled(node, "nucleus", SPAN), satellite])
    for satellite in reversed(nodes[:head]):
        node = join([satellite, _labelled(node, "nucleus", SPAN)])
    return node


def _labelled(node: Node, role: Role, relation: str) -> Node:
    return Node(node.span, node.children, role, relation)


def _error(source: Source, offset: int, cause: str) -> RstError:
    line = 1 + source.text().count("\n", 0, offset)
    return source.error(f"line {line}", cause)


def _escaped(text: str, special: re.Pattern[str] = ESCAPED_IN_TEXT) -> str:
    return special.sub(lambda match: "\\" + LETTERS.get(match[0], match[0]), text)


def _unescaped(text: str) -> str:
    return re.sub(ESCAPE, lambda match: CHARACTERS.get(match[0][1], match[0][1]), text)
