"""Finding the blocks and the markup of Markdown, with markdown-it-py.

The dialect is CommonMark with tables, front matter and MkDocs admonitions.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from ..errors import RstError
from .hyphens import words_in
from .lines import LINE, rejoin
from .structure import Block, Edit, Structure, label_at

MAX_DEPTH = 30  # of lists and quotes within each other, since markdown-it-py recurses
FRONT_MATTER = re.compile(
    r"\s?(---|\+\+\+)[ \t]*\r?\n"
    r"(?![ \t\r]*\n(?!\s*\w+ ?[:=]))"  # before a blank line and no key, it is a thematic break
    r".*?^(\1|\.\.\.)[ \t]*\r?$",
    re.S | re.M,
)
# The first line of an MkDocs admonition, or of a content tab.
ADMONITION = re.compile(r'(?:!!!|\?\?\?\+?|===)(?= +[\w"])([\w -]*)(?:"(.*)")?\s*')
# Markup beyond CommonMark: a footnote's mark, a task's box, an alert's kind and a heading's id.
MARKS = re.compile(r"\[\^\w+\]:?|\A\s*\[([ xX]|![A-Z]+)\](?=\s)|\{ ?#[\w-]+ ?\}")
HTML_CODE = re.compile(r"\s*<(!--(?!.*--> *\w)|(pre|script|style)\b)", re.I)
HTML_TABLE = re.compile(r"\s*<table\b", re.I)
CONTAINERS = {"list_item_open": "item", "blockquote_open": "quote"}
LEAVES = {"fence": "code", "code_block": "code", "definition": "code", "table_open": "table"}
LEAVES |= dict.fromkeys(
    ["paragraph_open", "heading_open", "html_block", "hr", "title"], "paragraph"
)
HOLDS_TEXT = {"text", "text_special", "code_inline", "image"}  # an image holds its description


def read_markdown(text: str) -> Structure:
    """Find the blocks of a Markdown text.

    Returns the blocks, with edits that hide the markup from the models.
    Raises RstError if lists and quotes are nested more than MAX_DEPTH deep.
    """
    return _Reader(text).read()


class _Reader:
    """Turns markdown-it's tokens, which know only their lines, into character offsets."""

    def __init__(self, text: str) -> None:
        self.blocks: list[Block] = []
        self.edits: list[Edit] = []
        text = re.sub(r"\r(?!\n)", "\n", text).replace("\0", "\ufffd")  # as markdown-it will
        if text.startswith("\ufeff"):
            self.edits.append(Edit(0, 1))
            text = " " + text[1:]
        if matter := FRONT_MATTER.match(text):
            self.blocks.append(Block(0, "front_matter"))
            text = re.sub(".", " ", matter[0]) + text[matter.end() :]
        self.text = text
        self.words = words_in(text)
        self.lines = [0, *(feed.end() for feed in re.finditer("\n", text)), len(text)]
        self.links: dict[str, Any] = {}  # markdown-it's `env`, which collects their definitions
        self.containers: list[str] = []
        self.position = 0  # where the last list marker ends

    def read(self) -> Structure:
        """Parse the text, and return its blocks and edits."""
        tokens = _parser().parse(self.text, self.links)
        previous = ""
        for index, token in enumerate(tokens):
            if token.type in CONTAINERS:
                self._enter(token)
            elif token.type.replace("close", "open") in CONTAINERS:
                self.containers.pop()
            elif token.type in LEAVES:
                content = tokens[index + 1].content if token.nesting else token.content
                self._add_leaf(token, content, previous)
            previous = token.type
        first, *rest = self.blocks or [Block(0, "paragraph")]  # an empty quote has no leaf
        return Structure([first._replace(start=0), *rest], self.edits)

    def _enter(self, token: Token) -> None:
        """Open a list item or a quote, and hide its marker."""
        self.containers.append(CONTAINERS[token.type])
        if len(self.containers) > MAX_DEPTH:
            raise RstError(
                f"Line {_lines_of(token).start + 1} nests lists and quotes more than {MAX_DEPTH} "
                "deep, which is the limit. Flatten them, or read the text as plain text."
            )
        if self.containers[-1] == "item":
            self._open(token, "item")
            marker = self.text.index(token.markup, self._start(token))
            self.edits.append(Edit(self._start(token), marker + 1))
            self.position = marker + 1
        elif "quote" not in self.containers[:-1]:
            for line in _lines_of(token):  # a quote's empty lines belong to no leaf block
                start, end = self.lines[line : line + 2]
                if not self.text[start:end].replace(">", "").strip():
                    self.edits.append(Edit(start, end))

    def _add_leaf(self, token: Token, content: str, previous: str) -> None:
        """Add a block that holds no others, and the edits for its prose.

        previous: the type of the token before this one.
        """
        kind = LEAVES[token.type]
        if token.type == "html_block" and HTML_CODE.match(content):
            kind = "code"
        elif token.type == "html_block" and HTML_TABLE.match(content):
            kind = "table"
        if kind != "paragraph":
            if not token.type == previous == "definition":
                self._open(token, kind)
            return
        if token.type == "heading_open" and not self.containers:
            self.blocks.append(Block(self._start(token), f"heading_{token.tag[1]}"))
        elif previous != "list_item_open":
            self._open(token, "quote" if "quote" in self.containers else kind)
        start = self._start(token)
        prose = "".join(self._content_lines(token, content))
        edits = [
            edit for pair in pairwise(LINE.finditer(prose)) for edit in rejoin(*pair, self.words)
        ]
        edits += _inline_edits(prose, self.links)
        edits += [Edit(*mark.span()) for mark in MARKS.finditer(prose)]
        self.edits += [Edit(start + first, start + end, reading) for first, end, reading in edits]

    def _content_lines(self, token: Token, content: str) -> Iterator[str]:
        """Yield the token's lines with spaces in place of all but `content`, such as `#` or `>`.

        It also adds the edits that hide those characters.
        """
        parts = iter(content.split("\n"))
        for line in _lines_of(token):
            start, end = max(self.lines[line], self.position), self.lines[line + 1]
            source, part = self.text[start:end], next(parts, "").strip()
            before, _, after = source.rpartition(part) if part else (source, "", "")
            self.edits += [Edit(start, start + len(before))] * bool(before.strip())
            self.edits += [Edit(end - len(after), end)] * bool(after.strip())
            yield (" " * len(before) + part + "\n" * bool(after)).ljust(end - start)

    def _open(self, token: Token, kind: str) -> None:
        self.blocks.append(Block(self._start(token), label_at(kind, self.containers.count("item"))))

    def _start(self, token: Token) -> int:
        return max(self.lines[_lines_of(token).start], self.position)


def _lines_of(token: Token) -> range:
    return range(*token.map or (0, 0))


def _inline_edits(prose: str, links: dict[str, Any]) -> Iterator[Edit]:
    """Yield the edits that hide inline markup, such as emphasis and the targets of links.

    Each stretch that markdown-it consumes in one step is compared with the text that it renders.
    """
    starts: list[int] = []
    readings: list[str] = []
    for token in _parser().inline.parse(prose, _parser(), links, []):
        if token.type == "position":
            starts.append(token.meta["offset"])
            readings.append("")
        elif token.type in HOLDS_TEXT:
            readings[-1] += token.content
        elif token.type.endswith("break") or token.content.startswith("<br"):
            readings[-1] += " "
    for (start, end), reading in zip(pairwise([*starts, len(prose)]), readings, strict=True):
        if not prose.startswith(reading, start):
            if not prose[start:end].isspace():
                yield Edit(start, end, reading)
        elif prose[start + len(reading) : end].strip():
            yield Edit(start + len(reading), end)


def _record_position(state: StateInline, silent: bool) -> bool:
    """Record the parser's offset, since markdown-it's inline tokens have none.

    This is an inline rule that never matches.
    """
    if not silent:
        state.push("position", "", 0).meta["offset"] = state.pos
    return False


def _admonition(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Read `!!! note` and the indented text below it as a quote. This is a block rule."""
    start = state.bMarks[line] + state.tShift[line]
    if not (opening := ADMONITION.fullmatch(state.src, start, state.eMarks[line])):
        return False
    body = state.skipEmptyLines(line + 1)
    if body >= end or state.sCount[body] < state.blkIndent + 4:
        return False
    quote, title = state.push("blockquote_open", "", 1), state.push("title", "", 0)
    title.content, title.map = opening[2] or opening[1], [line, line + 1]
    state.blkIndent += 4
    state.md.block.tokenize(state, body, end)
    state.blkIndent -= 4
    quote.map = [line, state.line]
    state.push("blockquote_close", "", -1)
    return True


@cache
def _parser() -> MarkdownIt:
    options = {"maxNesting": 2 * MAX_DEPTH + 2, "inline_definitions": True}
    parser = MarkdownIt("commonmark", options).enable(["table", "strikethrough"])
    parser.core.ruler.disable("inline")
    parser.block.ruler.after("code", "admonition", _admonition)
    parser.inline.ruler.before("text", "position", _record_position)
    return parser
