"""The Markdown that is read, as a parser of markdown-it-py.

It is CommonMark with tables, strikethrough, front matter, footnotes, display formulas and MkDocs
admonitions.
"""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.ruler import RuleOptionsType
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

from .formulas import display_lines
from .stops import NOTE_MARK

MAX_DEPTH = 30  # of lists and quotes within each other, since markdown-it-py recurses
FENCED_MATTER = re.compile(r"\s?(---|\+\+\+)[ \t]*\r?\n(.*?)^(\1|\.\.\.)[ \t]*\r?$", re.S | re.M)
KEY = re.compile(r"""([\w$@./:-]+( [\w-]+){0,2}|"[^"]*"|'[^']*') ?(:(?!\S)|=)""")
# The other lines of YAML: empty, indented, a comment, an entry of a list, or a bracket.
NOT_A_KEY = re.compile(r"\Z|[\s#\[\]{}]|-(?!\S)")
# The first line of an MkDocs admonition, or of a content tab.
ADMONITION = re.compile(r'(?:!!!|\?\?\?\+?|===)(?= +[\w"])([\w -]*)(?:"(.*)")?\s*')
NOTE = re.compile(rf"{NOTE_MARK.pattern}:[ \t]*")
TIMES = re.compile(r"(?<=\d)\*(?=\d)")
INTERRUPTS: RuleOptionsType = {"alt": ["paragraph", "reference", "blockquote"]}


def front_matter_end(text: str) -> int:
    """Return the offset at which a text's front matter ends, or 0 if it has none.

    Prose between two thematic breaks is not front matter.
    """
    if not (matter := FENCED_MATTER.match(text)):
        return 0
    keys = [line for line in matter[2].splitlines() if not NOT_A_KEY.match(line)]
    is_yaml = all(map(KEY.match, keys)) and bool(keys or not matter[2].strip())
    return matter.end() if is_yaml or matter[1] == "+++" else 0


@cache
def parser() -> MarkdownIt:
    """Return the shared parser. It finds only blocks, and its `inline` parser reads their prose."""
    options = {"maxNesting": 2 * MAX_DEPTH + 2, "inline_definitions": True}
    markdown = MarkdownIt("commonmark", options).enable(["table", "strikethrough"])
    markdown.core.ruler.disable("inline")
    markdown.block.ruler.after("code", "admonition", _admonition)
    markdown.block.ruler.before("table", "formula", _formula, INTERRUPTS)
    markdown.block.ruler.before("reference", "note", _note, INTERRUPTS)
    markdown.inline.ruler.before("text", "position", _record_position)
    markdown.inline.ruler.before("link", "note_mark", _note_mark)
    markdown.inline.ruler.before("emphasis", "times", _times)
    return markdown


def _record_position(state: StateInline, silent: bool) -> bool:
    """Record the parser's offset, since markdown-it's inline tokens have none.

    This is an inline rule that never matches.
    """
    if not silent:
        state.push("position", "", 0).meta["offset"] = state.pos
    return False


def _note_mark(state: StateInline, silent: bool) -> bool:
    """Skip a footnote's mark, such as `[^1]`. This is an inline rule."""
    if silent or not (mark := NOTE_MARK.match(state.src, state.pos, state.posMax)):
        return False
    state.pos = mark.end()
    return True


def _times(state: StateInline, silent: bool) -> bool:
    """Keep a `*` between digits, or else `2*3*4` would read as 234. This is an inline rule."""
    if silent or not TIMES.match(state.src, state.pos, state.posMax):
        return False
    state.push("text", "", 0).content = "*"
    state.pos += 1
    return True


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


def _note(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Read a footnote's definition, and the indented text below it. This is a block rule."""
    marks = state.bMarks[line], state.tShift[line], state.sCount[line]
    opening = NOTE.match(state.src, marks[0] + marks[1], state.eMarks[line])
    if not opening or state.is_code_block(line):
        return False
    if not silent:
        note = state.push("note_open", "", 1)
        state.blkIndent += 4
        state.bMarks[line], state.tShift[line] = opening.end(), 0
        state.sCount[line] = state.blkIndent
        state.md.block.tokenize(state, line, end)
        state.bMarks[line], state.tShift[line], state.sCount[line] = marks
        state.blkIndent -= 4
        note.markup, note.map = opening[0].rstrip(), [line, state.line]
        state.push("note_close", "", -1)
    return True


def _formula(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Read a display formula, such as the lines from `$$` to `$$`. This is a block rule."""
    lines = (
        state.src[state.bMarks[at] + state.tShift[at] : state.eMarks[at]] for at in range(line, end)
    )
    if state.is_code_block(line) or not (count := display_lines(lines)):
        return False
    if not silent:
        state.line = line + count
        state.push("formula", "", 0).map = [line, state.line]
    return True
