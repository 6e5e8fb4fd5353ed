"""The layout of Markdown, in which each character that is shown keeps its place in the source."""

import re
from collections.abc import Container, Sequence
from itertools import pairwise
from typing import Any

from markdown_it.token import Token

from .html_layout import END_TAG, is_placeholder, write_html, write_picture, write_tag
from .layout import PLACEHOLDER, Layout, Shown
from .markdown import HOLDS_TEXT, MARKS, NO_BREAK_SPACE, without_comments
from .markdown_dialect import front_matter_end, parser
from .stops import NOTE_MARK

BOXES = {"bullet_list": "ul", "ordered_list": "ol", "list_item": "li"}
BOXES |= {name: name for name in ("blockquote", "note", "table", "tr", "th", "td")}
INLINE = {"link": "link", "em": "em", "strong": "strong", "s": "del"}
TASKS = {" ": "☐", "x": "☑", "X": "☑"}
LONGEST_LABEL = 3  # a note's label must fit beside it


def markdown_layout(text: str, line_starts: Container[int] = ()) -> Shown:
    """Lay out a Markdown text, without its markup, its comments and its hidden HTML.

    line_starts: offsets that start a line even within a paragraph, as an item such as "(a)" does.
    Raises RstError if lists and quotes are nested too deep.
    """
    return _Writer(without_comments(text), line_starts).layout.finish()


class _Writer:
    """Parses a text, and writes markdown-it's tokens into `layout`."""

    def __init__(self, text: str, line_starts: Container[int]) -> None:
        self.layout, self.line_starts = Layout(len(text)), line_starts
        text = re.sub(r"\r(?!\n)", "\n", text).replace("\0", "\ufffd")  # as markdown-it will
        text = re.sub("^\ufeff", " ", text)
        if matter := front_matter_end(text):
            first, last = text.index("\n") + 1, text.rindex("\n", 0, matter)
            self.layout.block("front_matter")
            self.layout.write(text[first:last], range(first, last))
            text = re.sub(".", " ", text[:matter]) + text[matter:]
        self.text = text
        self.lines = [0, *(feed.end() for feed in re.finditer("\n", text)), len(text)]
        self.links: dict[str, Any] = {}  # markdown-it's `env`, which collects their definitions
        self.depths: list[int] = []  # for each open box of Markdown, the boxes around it
        self.reached = 0  # where the last cell of a table ends
        tokens = parser().parse(text, self.links)
        self.notes = _note_labels(tokens)
        self.closed = set(END_TAG.findall(text.lower()))
        for token in tokens:
            self._block(token)

    def _block(self, token: Token) -> None:
        layout, name = self.layout, token.type.rpartition("_")[0]
        if name in BOXES and token.nesting > 0:
            self.depths.append(len(layout.path))
            number = token.attrs.get("start")
            details = (
                {"marker": self.notes[token.markup[:-1]]} if name == "note" else _details(token)
            )
            layout.open(BOXES[name], None if number is None else int(number), **details)
        elif name in BOXES:
            layout.close(self.depths.pop())
        elif token.type == "inline":
            is_cell = layout.path[-1:] in (["td"], ["th"]) and self.depths[-1:] == [
                len(layout.path) - 1
            ]
            self._inline(token.content, (self._cell_places if is_cell else self._places)(token))
        elif token.type == "title":
            layout.begin("strong")
            self._inline(token.content.strip(), self._places(token, token.content.strip()))
            layout.end("strong")
        elif token.type == "heading_open":
            layout.block(f"heading_{token.tag[1]}")
        elif token.type == "hr":
            layout.rule()
        elif token.type == "html_block":
            layout.block()
            write_html(layout, token.content, self._places(token), self._floor())
        elif token.type in ("fence", "code_block", "formula"):
            self._verbatim(token)
        else:
            layout.block()

    def _floor(self) -> int:
        return self.depths[-1] + 1 if self.depths else 0

    def _verbatim(self, token: Token) -> None:
        content, (first, end) = token.content.rstrip("\n"), token.map or (0, 0)
        if token.type == "formula":
            lines = self.text[self.lines[first] : self.lines[end]].rstrip().split("\n")
            content = "\n".join(line.lstrip("> \t").rstrip() for line in lines)
        is_math = token.type == "formula" or token.info.strip() == "math"
        self.layout.block("formula" if is_math else "code")
        self.layout.write(content, self._places(token, content))
        self.layout.block()

    def _places(self, token: Token, content: str | None = None) -> list[int]:
        """Return the offset in the text of each character of a token's content, line by line."""
        places: list[int] = []
        first = (token.map or [0])[0] + (token.type == "fence")
        for line, part in enumerate((content or token.content).split("\n"), first):
            start, end = (self.lines[min(at, len(self.lines) - 1)] for at in (line, line + 1))
            words = part.strip()
            found = max(self.text.rfind(words, start, end), start) if words else start
            indent = len(part) - len(part.lstrip())
            places += [found] * indent
            places += (min(at, end) for at in range(found, found + len(part) - indent + 1))
        return places

    def _cell_places(self, token: Token) -> list[int]:
        """Return the offsets of a cell's characters. Each of its pipes has lost a backslash."""
        line = (token.map or [0])[0]
        start, written = max(self.reached, self.lines[line]), token.content.replace("|", r"\|")
        start = max(self.text.find(written, start, self.lines[line + 1]), start)
        self.reached = start + len(written)
        return [start + at for at in range(len(written) + 1) if written[at : at + 2] != r"\|"]

    def _inline(self, content: str, places: Sequence[int]) -> None:
        """Write the prose of one block. Each step of the parser starts with a "position" token."""
        layout, depth = self.layout, len(self.layout.path)
        content, places = _with_marks_spelled_out(content, places)
        tokens = parser().inline.parse(content, parser(), self.links, [])
        starts = [token.meta["offset"] for token in tokens if token.type == "position"]
        steps, flat = pairwise([*starts, len(content)]), content.replace("\n", " ")
        at = end = 0
        for token in tokens:
            name = token.type.rpartition("_")[0]
            if token.type == "position":
                at, end = next(steps)
                self._note_mark(NOTE_MARK.match(content, at, end), places)
            elif token.type in HOLDS_TEXT:
                text = _description(token) if token.type == "image" else token.content
                found = flat.find(text, at, end) if text else -1
                own = places[at] if found < 0 else places[found : found + len(text)]
                at = at if found < 0 else found + len(text)
                self._words(token, text, own)
            elif token.type.endswith("break"):
                is_hard = token.type == "hardbreak" or _ends_in_two_spaces(content, at)
                layout.write(
                    "\n" if is_hard or places[end] in self.line_starts else " ", places[at]
                )
            elif token.type == "html_inline" and is_placeholder(token.content, self.closed):
                layout.write(token.content, places[at:end])
            elif token.type == "html_inline":
                write_tag(layout, token.content, places[at : at + len(token.content)], depth)
            elif name in INLINE and token.nesting > 0:
                layout.begin(INLINE[name], str(token.attrs.get("href", "")))
            elif name in INLINE:
                layout.end(INLINE[name])
        layout.close(depth)

    def _words(self, token: Token, text: str, places: Sequence[int] | int) -> None:
        if token.type == "image":
            write_picture(self.layout, text, places)
        elif token.type == "code_inline":
            self.layout.begin("code")
            self.layout.write(text, places)
            self.layout.end("code")
        else:
            self.layout.write(text, places)

    def _note_mark(self, mark: re.Match[str] | None, places: Sequence[int]) -> None:
        """Write the mark of a footnote, if there is one. Without its note, it is ordinary text."""
        if mark and mark[0] in self.notes:
            self.layout.begin("note", self.notes[mark[0]])
            self.layout.write(PLACEHOLDER, places[mark.start()])
            self.layout.end("note")
        elif mark:
            self.layout.write(mark[0], places[mark.start() : mark.end()])


def _note_labels(tokens: list[Token]) -> dict[str, str]:
    """Return each footnote's label, by its mark. If any has a long name, all are numbered."""
    marks = dict.fromkeys(token.markup[:-1] for token in tokens if token.type == "note_open")
    are_short = all(len(mark[2:-1]) <= LONGEST_LABEL for mark in marks)
    return {mark: mark[2:-1] if are_short else str(at) for at, mark in enumerate(marks, 1)}


def _details(token: Token) -> dict[str, str]:
    if token.type == "list_item_open":
        return {"marker": token.markup if token.info else "•"}
    return {"align": str(token.attrs.get("style", "")).removeprefix("text-align:")}


def _with_marks_spelled_out(content: str, places: Sequence[int]) -> tuple[str, list[int]]:
    """Rewrite a task's box and an alert's kind as a reader sees them, and drop a final id."""
    moved = list(places)
    for mark in reversed(list(MARKS.finditer(content))):
        if mark[1]:
            shown = TASKS.get(mark[1]) or f"**{mark[1][1:].capitalize()}:**"
        elif mark.end() == len(content):
            shown = ""
        else:
            continue
        content = content[: mark.start()] + shown + content[mark.end() :]
        moved[mark.start() : mark.end()] = [places[mark.start()]] * len(shown)
    return content, moved


def _description(picture: Token) -> str:
    parts = (child for child in picture.children or () if child.type != "html_inline")
    return "".join(" " if part.type.endswith("break") else part.content for part in parts)


def _ends_in_two_spaces(content: str, end: int) -> bool:
    """Tell whether a line asks for a break. The spaces that replace a comment do not."""
    line = content[content.rfind("\n", 0, end) + 1 : end]
    return line.endswith("  ") and not line.rstrip(" ").endswith(NO_BREAK_SPACE)
