"""The lines of a CoNLL-U file as documents of rows, with nothing left out."""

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
    """A syntactic word, or the multiword token above several."""

    line: int
    columns: list[str]
    labels: dict[str, int] = field(default_factory=dict)
    starts_sentence: bool = False
    before: list[str] = field(default_factory=list)  # comments, and empty nodes that come first
    after: list[str] = field(default_factory=list)  # empty nodes
    multiword: "Row | None" = None  # on its first part
    parts: list["Row"] = field(default_factory=list)  # of a multiword token

    @property
    def form(self) -> str:
        return self.columns[FORM]

    @property
    def place(self) -> str:
        return f"line {self.line}"

    @property
    def misc(self) -> list[str]:
        return [value for value in self.columns[MISC].split("|") if value not in ("", "_")]

    @misc.setter
    def misc(self, values: list[str]) -> None:
        self.columns[MISC] = "|".join(values) or "_"

    def misc_value(self, key: str) -> str | None:
        pairs = (value.strip().partition("=") for value in self.misc)
        return next((value for name, _, value in pairs if name == key), None)

    @property
    def space_after(self) -> bool:
        return self.misc_value("SpaceAfter") != "No"

    def join(self, parts: list["Row"]) -> None:
        """Make this row their multiword token. A label on it counts for the first part."""
        self.parts, parts[0].multiword = parts, self
        parts[0].labels |= {layer: label for layer, label in self.labels.items() if label}


@dataclass
class Document:
    name: str | None
    lines: list[str]
    spellings: dict[str, str]  # of each layer that the whole file has
    rows: list[Row] = field(default_factory=list)
    last_comments: list[str] = field(default_factory=list)

    def sentences(self) -> list[list[Row]]:
        starts = [index for index, row in enumerate(self.rows) if row.starts_sentence]
        return [self.rows[first:end] for first, end in pairwise([*starts, len(self.rows)])]


def is_plain(source: Source) -> bool:
    """A .tok file has no sentences or syntax."""
    return source.path.suffix.lower() == ".tok"


def read_documents(source: Source) -> list[Document]:
    # Joined files keep their byte order marks.
    lines = [line.strip().removeprefix("\ufeff") for line in source.text().split("\n")]
    starts, comments, has_begun = [0], 0, False
    for index, line in enumerate(lines):
        is_new = bool(NEW_DOCUMENT.match(line))
        if is_new and has_begun:
            starts.append(index - comments)  # those just above it belong to its first sentence
        is_comment = line.startswith("#") and not is_new
        has_begun |= bool(line) and not is_comment
        comments = comments + 1 if is_comment else 0
    if not has_begun:
        raise source.error("contents", "it holds no tokens. A DISRPT file has one token a line.")
    spellings: dict[str, str] = {}
    return [
        parse(lines[first:end], spellings, source, first + 1)
        for first, end in pairwise([*starts, len(lines)])
    ]


def parse(
    lines: list[str], spellings: dict[str, str], source: Source, first_line: int = 1
) -> Document:
    """Adds to `spellings` those that it meets."""
    document = Document(None, lines, spellings)
    rows, pending = document.rows, document.last_comments
    multiwords: list[tuple[Row, int]] = []  # each with the index of the row that follows it
    firsts = (0, 1) if is_plain(source) else (1,)
    previous, after_blank = 0, True
    for number, line in enumerate(lines, first_line):
        after_blank |= not line
        if line.startswith("#"):
            pending.append(line)
            document.name = (
                (found[1] or "") if (found := NEW_DOCUMENT.match(line)) else document.name
            )
        elif line:
            row = _row(line, number, spellings, source)
            if "." in row.columns[ID]:
                (pending if after_blank or pending else rows[-1].after).append(line)
            elif "-" in row.columns[ID]:
                multiwords.append((row, len(rows)))
            else:
                index = int(row.columns[ID])
                if index not in (*firsts, previous + 1):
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
    if len(row.columns) == COLUMNS - 1 and is_plain(source):  # the labels are still the last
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
