"""Parsing the lines of a CoNLL-U or DISRPT file into documents of rows, with nothing left out.

The `conllu` library is not used for this, because it cannot give a file back as it was, nor name
the line of an error. It drops comments without a value and columns after the tenth, and keeps only
the last of several comments with one key, such as the `# newdoc id` lines of a .tok file without
blank lines.
"""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from ...source import Source
from .labels import LABEL_KEYS, MEANINGS

ID, FORM, LEMMA, HEAD, DEPREL, DEPS, MISC = 0, 1, 2, 6, 7, 8, 9
COLUMNS = 10
NEW_DOCUMENT = re.compile(r"#\s*newdoc(?:[ _]id\s*=\s*(.*))?$")
NEW_PARAGRAPH = re.compile(r"#\s*newpar(?:[ _]id\s*=.*)?$")
NO_SPACE = "SpaceAfter=No"


@dataclass(eq=False)
class Row:
    """The line of a syntactic word, or of a multiword token that covers several.

    line: its number in the file.
    labels: its DISRPT label for each layer, as OUTSIDE, BEGIN or INSIDE.
    before: the comments above it, and any empty nodes that come before it in a new sentence or
        after a comment.
    after: the empty nodes that follow it.
    multiword: the multiword token of which it is the first part.
    parts: its words, if it is a multiword token.
    """

    line: int
    columns: list[str]
    labels: dict[str, int] = field(default_factory=dict)
    starts_sentence: bool = False
    before: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)
    multiword: "Row | None" = None
    parts: list["Row"] = field(default_factory=list)

    @property
    def form(self) -> str:
        """The text of the word."""
        return self.columns[FORM]

    @property
    def place(self) -> str:
        """The row's place in the file, for messages."""
        return f"line {self.line}"

    @property
    def misc(self) -> list[str]:
        """The values of the MISC column. Assign a list to change the column."""
        return [value for value in self.columns[MISC].split("|") if value not in ("", "_")]

    @misc.setter
    def misc(self, values: list[str]) -> None:
        self.columns[MISC] = "|".join(values) or "_"

    def misc_value(self, key: str) -> str | None:
        """Return the first value of a key in the MISC column, or None if it lacks the key."""
        pairs = (value.strip().partition("=") for value in self.misc)
        return next((value for name, _, value in pairs if name == key), None)

    @property
    def space_after(self) -> bool:
        """Whether a space follows, which it does unless MISC has SpaceAfter=No."""
        return self.misc_value("SpaceAfter") != "No"

    def join(self, parts: list["Row"]) -> None:
        """Make this row the multiword token of `parts`. A label on it counts for the first part."""
        self.parts, parts[0].multiword = parts, self
        parts[0].labels |= {layer: label for layer, label in self.labels.items() if label}


@dataclass
class Document:
    """The part of a file from one `# newdoc` to the next.

    name: its id, which is "" if its `# newdoc` has none, and None if there is no `# newdoc`.
    lines: its lines, without the whitespace at their ends.
    spellings: for each layer that the file labels, "2019" or "current". All documents of a file
        share this dict.
    rows: its syntactic words. Multiword tokens and empty nodes hang on these.
    last_comments: the comments after its last word.
    """

    name: str | None
    lines: list[str]
    spellings: dict[str, str]
    rows: list[Row] = field(default_factory=list)
    last_comments: list[str] = field(default_factory=list)

    def sentences(self) -> list[list[Row]]:
        """Return the rows of each sentence."""
        starts = [index for index, row in enumerate(self.rows) if row.starts_sentence]
        return [self.rows[first:end] for first, end in pairwise([*starts, len(self.rows)])]


def is_tok(source: Source) -> bool:
    """Tell whether a file is a .tok file, which has no sentences or syntax."""
    return source.path.suffix.lower() == ".tok"


def read_documents(source: Source) -> list[Document]:
    """Read a file as its documents.

    Raises RstError, with the line's number, if a line is malformed, or if the file has no tokens.
    """
    # Where files were concatenated, a byte order mark can stand at the start of any line.
    lines = [line.strip().removeprefix("\ufeff") for line in source.text().split("\n")]
    starts, comments, has_begun = [0], 0, False
    for index, line in enumerate(lines):
        is_new = bool(NEW_DOCUMENT.match(line))
        if is_new and has_begun:
            starts.append(index - comments)  # comments just above `# newdoc` go with it
        is_comment = line.startswith("#") and not is_new
        has_begun |= bool(line) and not is_comment
        comments = comments + 1 if is_comment else 0
    if not has_begun:
        raise source.error("contents", "it holds no tokens. This format has one token a line.")
    spellings: dict[str, str] = {}
    return [
        parse(lines[first:end], spellings, source, first + 1)
        for first, end in pairwise([*starts, len(lines)])
    ]


def parse(
    lines: list[str], spellings: dict[str, str], source: Source, first_line: int = 1
) -> Document:
    """Parse the lines of one document.

    spellings: is updated with the spelling of each label that is met.
    first_line: the number of the first of the lines in the file.
    Raises RstError if a line is malformed, a token is missing, or a multiword token is not followed
    by its words.
    """
    document = Document(None, lines, spellings)
    rows, pending = document.rows, document.last_comments
    multiwords: list[tuple[Row, int]] = []  # each with the index of the row that follows it
    first_ids = (0, 1) if is_tok(source) else (1,)
    previous, after_blank = 0, True
    for number, line in enumerate(lines, first_line):
        after_blank |= not line
        if line.startswith("#"):
            pending.append(line)
            if match := NEW_DOCUMENT.match(line):
                document.name = match[1] or ""
        elif line:
            row = _row(line, number, spellings, source)
            if "." in row.columns[ID]:
                (pending if after_blank or pending else rows[-1].after).append(line)
            elif "-" in row.columns[ID]:
                multiwords.append((row, len(rows)))
            else:
                index = int(row.columns[ID])
                if index not in (*first_ids, previous + 1):
                    cause = f"token {index} follows token {previous}. Is a line missing?"
                    raise source.error(row.place, cause)
                row.starts_sentence = after_blank or index != previous + 1
                row.before, pending[:] = pending[:], []
                rows.append(row)
                previous, after_blank = index, False
    reached = 0
    for row, start in multiwords:
        first, last = map(int, row.columns[ID].split("-"))
        parts = rows[start : start + max(last - first + 1, 0)]
        ends = [int(part.columns[ID]) for part in parts[:1] + parts[-1:]]
        if start < reached or ends != [first, last]:
            raise source.error(row.place, f"the words {row.columns[ID]} do not follow this token.")
        row.join(parts)
        reached = start + len(parts)
    return document


def _row(line: str, number: int, spellings: dict[str, str], source: Source) -> Row:
    row = Row(number, [column.strip() for column in line.split("\t")])
    if len(row.columns) == COLUMNS - 1 and is_tok(source):  # labels are still the last column
        row.columns.insert(DEPS, "_")
    if len(row.columns) != COLUMNS:
        cause = f"expected {COLUMNS} tab-separated columns, found {len(row.columns)}."
        raise source.error(row.place, cause)
    if not re.fullmatch(r"\d{1,9}([-.]\d{1,9})?", row.columns[ID]):
        raise source.error(row.place, f"{row.columns[ID]!r} is not a token number.")
    if not row.form:
        raise source.error(row.place, "the token has no text in column 2.")
    for value in map(str.strip, row.misc):
        if value.lower() in MEANINGS:
            layer, row.labels[layer], spellings[layer] = MEANINGS[value.lower()]
        elif value.lower().lstrip("\"'").startswith(LABEL_KEYS):
            raise source.error(
                row.place,
                f"unknown label {value!r}. DISRPT's labels are BeginSeg=Yes, Seg=B-Conn and "
                "Seg=I-Conn, or Seg=B-seg, Conn=B-conn and Conn=I-conn.",
            )
    return row
