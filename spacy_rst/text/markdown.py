"""Finding the blocks, the markup and the comments of Markdown, as offsets in its text."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from markdown_it.token import Token

from ..errors import RstError
from .hyphens import words_in
from .lines import LINE, Line, indent_of, rejoin
from .lists import Nesting, item_lines
from .markdown_dialect import MAX_DEPTH, front_matter_end, parser
from .raw_html import TAG, Extent, Tag, unseen_and_struck
from .structure import DEEPEST, Block, Edit, Structure, Unseen, label_at

# Markup beyond CommonMark: a task's box, an alert's kind and a heading's id.
MARKS = re.compile(r"\A\s*\[([ xX]|![A-Z]+)\](?=\s)|\{ ?#[\w-]+ ?\}")
# A link definition that leads nowhere is a comment, and so is a failed attempt at one.
NOWHERE = ("#", "")
COMMENT_LINE = re.compile(r"\[(//|comment)\]: *(#|<>)", re.I)
LINK_LABEL = re.compile(r"\[([^\[\]]+)\](?!:)")
REST_OF_LINE = re.compile(r"[ \t]*+(?:\r\n?|\n|\Z)(?P<code>[ \t\r]*+\n[\r\n]*+(?:    |\t))?")
NO_BREAK_SPACE = "\xa0"  # whitespace to spaCy, but text to Markdown
TILDES = re.compile("~+")
HTML_CODE = re.compile(r"\s*<pre\b", re.I)
HTML_TABLE = re.compile(r"\s*<table\b", re.I)
HTML_BREAK = re.compile(r"</?(br|p|div|li|t[dhr]|d[dt]|h[1-6r]|summary|blockquote)\b", re.I)
HTML_EXPONENT = re.compile(r"(?<=[\w)])<sup>(?=[-−+]?\d|\w<)", re.I)
CONTAINERS = {"list_item_open": "item", "blockquote_open": "quote", "note_open": "note"}
LEAVES = {"fence": "code", "code_block": "code", "definition": "code", "table_open": "table"}
LEAVES |= {"formula": "formula"} | dict.fromkeys(
    ["paragraph_open", "heading_open", "html_block", "hr", "title"], "paragraph"
)
HOLDS_TEXT = {"text", "text_special", "code_inline", "image"}  # an image holds its description


def read_markdown(text: str) -> Structure:
    """Find the blocks of a Markdown text.

    Returns the blocks, with edits that hide markup, comments and struck text. A comment is no block
    of its own.
    Raises RstError if lists and quotes are nested more than MAX_DEPTH deep.
    """
    reader = _Reader(text)
    if comments := reader.comments:
        reader = _Reader(_blanked(text, reader))
    unseen = [Unseen(*extent) for extent in _merged(text, [*comments, *reader.struck])]
    first, *rest = reader.blocks or [Block(0, "paragraph")]  # an empty quote has no leaf
    return Structure([first._replace(start=0), *rest], reader.edits + unseen)


def without_comments(text: str) -> str:
    """Return a Markdown text with whitespace in place of its comments.

    Those are HTML comments outside code, lines such as `[//]: # (a remark)`, and raw HTML that is
    never shown, such as a script. The text keeps its length, and so its offsets, and its blocks.
    Raises RstError if lists and quotes are nested more than MAX_DEPTH deep.
    """
    return _blanked(text, _Reader(text)) if "<" in text or "]:" in text else text


def _blanked(text: str, reader: "_Reader") -> str:
    """Replace the comments that the reader found, so that no blank line or indent is made."""
    pieces, reached = [], 0
    for start, end in reader.comments:
        rest = REST_OF_LINE.match(text, end)
        if start in reader.raw_starts and rest and not rest["code"]:
            blank = re.sub(r"[^\r\n]", " ", text[start:end])
        else:
            blank = NO_BREAK_SPACE.ljust(end - start)
        pieces += [text[reached:start], blank]
        reached = end
    return "".join([*pieces, text[reached:]])


def _merged(text: str, extents: Iterable[Extent]) -> list[Extent]:
    """Sort extents, end each at its last word, and join those with no more than spaces between."""
    merged: list[Extent] = []
    for start, end in sorted(extents):
        if merged and end <= merged[-1][1]:
            continue
        first = start
        if merged and not text[merged[-1][1] : start].strip(" "):
            first, start = merged.pop()
        merged.append((first, start + len(text[start:end].rstrip())))
    return merged


class _Reader:
    """Parses a text, and turns markdown-it's tokens, which know only their lines, into offsets.

    The results are `blocks`, `edits`, and the extents `comments` and `struck`. `raw_starts` has the
    offsets at which a block of HTML or a link definition starts its line.
    """

    def __init__(self, text: str) -> None:
        self.blocks: list[Block] = []
        self.edits: list[Edit] = []
        self.comments: list[Extent] = []
        self.struck: list[Extent] = []
        self.raw_starts: set[int] = set()
        text = re.sub(r"\r(?!\n)", "\n", text).replace("\0", "\ufffd")  # as markdown-it will
        if text.startswith("\ufeff"):
            self.edits.append(Edit(0, 1))
            text = " " + text[1:]
        if matter := front_matter_end(text):
            self.blocks.append(Block(0, "front_matter"))
            text = re.sub(".", " ", text[:matter]) + text[matter:]
        self.text = text
        self.words = words_in(text)
        self.lines = [0, *(feed.end() for feed in re.finditer("\n", text)), len(text)]
        self.links: dict[str, Any] = {}  # markdown-it's `env`, which collects their definitions
        self.used_links = {label.lower() for label in LINK_LABEL.findall(text)}
        self.tags: list[Tag] = []
        self.containers: list[str] = []
        self.position = 0  # where the last marker of an item or a note ends
        self.marker: int | None = None  # where the markers start that no block has taken yet
        self.typed = Nesting()  # of lists that Markdown does not know, such as "(a)"
        self._read()

    def _read(self) -> None:
        tokens = parser().parse(self.text, self.links)
        previous = ""
        for index, token in enumerate(tokens):
            if token.type in CONTAINERS:
                self._enter(token)
            elif token.type.replace("close", "open") in CONTAINERS:
                self.containers.pop()
                self.marker, self.typed = None, Nesting()
            elif token.type == "definition" and self._is_comment(token):
                self._note_raw_start(token)
                start = self.text.index("[", self._start(token))
                self.comments.append((start, self._end(token)))
                continue
            elif token.type in LEAVES and not token.type == previous == "definition":
                self._add_leaf(token, tokens[index + 1].content if token.nesting else token.content)
            previous = token.type
        comments, struck = unseen_and_struck(self.text, self.tags)
        self.comments = _merged(self.text, self.comments + comments)
        self.struck += struck

    def _is_comment(self, definition: Token) -> bool:
        label = definition.meta["label"].lower()
        is_unused = label not in self.used_links
        return is_unused and (definition.meta["url"] in NOWHERE or label in ("//", "comment"))

    def _enter(self, token: Token) -> None:
        """Open a list item, a note or a quote, and hide its marker."""
        self.containers.append(CONTAINERS[token.type])
        self.typed = Nesting()
        if len(self.containers) > MAX_DEPTH:
            raise RstError(
                f"Line {_lines_of(token).start + 1} nests lists and quotes more than {MAX_DEPTH} "
                "deep, which is the limit. Flatten them, or read the text as plain text."
            )
        if self.containers[-1] != "quote":
            start = self._start(token)
            self.marker = start if self.marker is None else self.marker
            self.position = self.text.index(token.markup, start) + len(token.markup)
            self.edits.append(Edit(start, self.position))
        elif "quote" not in self.containers[:-1]:
            for line in _lines_of(token):  # a quote's empty lines belong to no leaf block
                start, end = self.lines[line : line + 2]
                if not self.text[start:end].replace(">", "").strip():
                    self.edits.append(Edit(start, end))

    def _add_leaf(self, token: Token, content: str) -> None:
        """Add a block that holds no others, and the edits for its prose."""
        kind, start, end = LEAVES[token.type], self._start(token), self._end(token)
        if token.type == "html_block":
            self._note_raw_start(token)
            tags = TAG.finditer(self.text, start, end)
            self.tags += [Tag(*tag.span(), end, is_inline=False) for tag in tags]
            kind = "code" if HTML_CODE.match(content) else kind
            kind = "table" if HTML_TABLE.match(content) else kind
        elif token.type == "table_open":
            for row in LINE.finditer(self.text, start, end):
                if "<" in row[0] or "~~" in row[0]:
                    self._inline_edits(row[0], row.start(), token)
        elif token.type == "fence" and token.info.strip() == "math":
            kind = "formula"
        if kind != "paragraph":
            self._open(token, kind)
            return
        prose = "".join(self._content_lines(token, content.lstrip()))
        lines = list(LINE.finditer(prose))
        if lines or token.type != "paragraph_open":
            self._open_prose(token, lines)
        edits = [edit for pair in pairwise(lines) for edit in rejoin(*pair, self.words)]
        edits += self._inline_edits(prose, start, token)
        edits += [Edit(*mark.span()) for mark in MARKS.finditer(prose)]
        self.edits += [Edit(start + first, start + last, reading) for first, last, reading in edits]
        remarks = (line for line in lines if COMMENT_LINE.match(line[0]))
        self.comments += [(start + line.start(), start + line.end()) for line in remarks]

    def _open_prose(self, token: Token, lines: list[Line]) -> None:
        """Add a block of prose, and an item for each line that starts as "(a)" or "7.1" does."""
        start, depth, items = self._start(token), self.containers.count("item"), {}
        if token.type == "paragraph_open" and depth == len(self.containers):
            found = item_lines(lines, [True] + [False] * (len(lines) - 1))
            items = {at: marker for at, marker in found.items() if marker not in "-*+–·"}
        if self.marker is not None:
            items.pop(0, None)
            self._open(token, "item")
        elif token.type == "heading_open" and not self.containers:
            self._open(token, f"heading_{token.tag[1]}")
        elif 0 not in items:
            self._open(token, "quote" if "quote" in self.containers else "paragraph")
        for at, marker in items.items():
            level = min(depth + self.typed.item(indent_of(lines[at]), marker), DEEPEST)
            self.blocks.append(Block(start + lines[at].start(), label_at("item", level)))

    def _open(self, token: Token, kind: str) -> None:
        """Add a block. It starts at the marker of its item or note, if it is the first in that."""
        label = label_at(kind, self.containers.count("item"))
        if "note" in self.containers:
            label = "note" if kind in ("item", "paragraph", "quote") else kind
        self.blocks.append(Block(self._start(token) if self.marker is None else self.marker, label))
        self.marker, self.typed = None, Nesting()

    def _content_lines(self, token: Token, content: str) -> Iterator[str]:
        """Yield the token's lines with spaces in place of all but `content`, such as `#` or `>`.

        It also adds the edits that hide those characters.
        """
        parts = [part.strip() for part in reversed(content.split("\n"))]
        for line in _lines_of(token):
            start, end = max(self.lines[line], self.position), self.lines[line + 1]
            source = self.text[start:end]
            part = parts.pop() if parts and parts[-1] in source else ""
            before, _, after = source.rpartition(part) if part else (source, "", "")
            self.edits += [Edit(start, start + len(before))] * bool(before.strip())
            self.edits += [Edit(end - len(after), end)] * bool(after.strip())
            yield (" " * len(before) + part + "\n" * bool(after)).ljust(end - start)

    def _inline_edits(self, prose: str, offset: int, block: Token) -> list[Edit]:
        """Return the edits that hide inline markup, and collect the tags and the struck text.

        Each stretch that markdown-it consumes in one step is compared with the text it renders.

        offset: where `prose` starts in the text. The edits count from there.
        """
        starts: list[int] = []
        readings: list[str] = []
        strikes: list[int] = []
        for token in parser().inline.parse(prose, parser(), self.links, []):
            if token.type == "position":
                starts.append(token.meta["offset"])
                readings.append("")
            elif token.type in HOLDS_TEXT:
                readings[-1] += token.content
            elif token.type.endswith("break") or HTML_BREAK.match(token.content):
                readings[-1] += " "
            elif token.type == "html_inline" and HTML_EXPONENT.match(prose, starts[-1]):
                readings[-1] += "^"
            elif token.type == "s_open":
                strikes.append(starts[-1])
            elif token.type == "s_close":
                tildes = TILDES.match(prose, starts[-1])
                self.struck += [(offset + strikes.pop(), offset + tildes.end())] if tildes else []
            if token.type == "html_inline" and block.type != "html_block":
                extent = offset + starts[-1], offset + starts[-1] + len(token.content)
                self.tags.append(Tag(*extent, offset + len(prose), is_inline=True))
        edits = []
        for (start, end), reading in zip(pairwise([*starts, len(prose)]), readings, strict=True):
            if not prose.startswith(reading, start):
                edits += [Edit(start, end, reading)] * (not prose[start:end].isspace())
            elif prose[start + len(reading) : end].strip():
                edits.append(Edit(start + len(reading), end))
        return edits

    def _note_raw_start(self, token: Token) -> None:
        if line := LINE.search(self.text, self.lines[_lines_of(token).start]):
            self.raw_starts.add(line.start())

    def _start(self, token: Token) -> int:
        return max(self.lines[_lines_of(token).start], self.position)

    def _end(self, token: Token) -> int:
        return self.lines[_lines_of(token).stop]


def _lines_of(token: Token) -> range:
    return range(*token.map or (0, 0))
