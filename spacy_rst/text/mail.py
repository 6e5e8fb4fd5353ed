"""Finding the header, the signature and the quoted messages of a mail in plain text."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from .lines import Line, Part, ends_sentence, indent_of
from .lists import MARKER

FIELD = re.compile(r"([^\W\d_][\w-]{0,40}) ?:(?!\S)|(From) \S+ +\w{3} \w{3} +\d")
SENDER = {"from", "von", "de", "van", "da", "от"}
SENT = {"sent", "gesendet", "envoyé", "enviado", "verzonden", "inviato", "отправлено"}
SUBJECT = {"subject", "re", "betreff", "objet", "asunto", "onderwerp", "oggetto", "assunto", "тема"}
OTHERS = {"to", "cc", "bcc", "date", "an", "datum", "à", "para", "aan", "кому", "importance"}
KNOWN = SENDER | SENT | SUBJECT | OTHERS | {"attachments", "received", "newsgroups"}
SEPARATOR = re.compile(r"[-_]{3,}+ ?([^-_]{5,40}[-_]{3,})?|Begin forwarded message:")
FORWARDED = re.compile(r"forward|\bfwd?:|weitergeleitet|\bwg:|transféré|reenviado", re.I)
QUOTE = re.compile(r"(?:>[ \t]*)+")
NOT_A_QUOTE = re.compile(r">=|> ?[\d$€£]|>>> ")  # a comparison, or Python's prompt
ATTRIBUTION = re.compile(
    r"\b(wrote|writes|a écrit|escribió|ha scritto|escreveu|писала?|пишет) ?:\Z|写道[:：]\Z"
    r"|\b(schrieb|schreef|skrev)\b.{0,100}:\Z|@[\w.-]+>:\Z"
)
DATED = re.compile(r"(On|Am|Le|El|Il|Em|Op|Den) \S")  # how a mail program starts an attribution
SIGNATURE_LINES, SIGNATURE_WIDTH = 8, 100  # at most


def mail_parts(lines: Sequence[Line], opens: Sequence[bool]) -> dict[int, Part]:
    """Return the part of each line that belongs to a header, a signature or a quoted message.

    A quoted message has ">" before its lines, or is all that follows the header of an earlier mail.
    A forwarded message is not a quoted one. A signature is a note.

    opens: for each line, whether it starts a paragraph.
    """
    parts: dict[int, Part] = {}
    quoted = len(lines)
    for first, end, is_quoted in _headers(lines):
        parts |= {at: Part("front_matter", at == first) for at in range(first, end)}
        quoted = min(quoted, end) if is_quoted else quoted
    unmarked = {at: Part("quote", opens[at] or at - 1 in parts) for at in range(quoted, len(lines))}
    parts = unmarked | parts | dict(_quotes(lines, opens))
    return parts | dict(_signatures(lines, parts))


def is_attribution(text: str) -> bool:
    """Tell whether a text ends as the line before a quoted message does: "Ana Lim wrote:"."""
    return bool(ATTRIBUTION.search(text[-120:]))


def _headers(lines: Sequence[Line]) -> Iterator[tuple[int, int, bool]]:
    """Yield each header's first line, the line after it, and whether its mail is a quoted one."""
    end = 0
    for first in range(len(lines)):
        if first < end or not _field(lines[first]):
            continue
        names, end = {_field(lines[first])}, first + 1
        while end < len(lines) and _goes_on(lines[end - 1], lines[end], names):
            names.add(_field(lines[end]))
            end += 1
        has_address = any("@" in line[0] for line in lines[first:end])
        # "From: London", "To: Paris" alone is no mail.
        if len(names & KNOWN) < 2 or not (names & SUBJECT or (names & SENDER and has_address)):
            continue
        if not names & (SENDER | {"to"}):
            continue
        has_rule = first > 0 and bool(SEPARATOR.fullmatch(lines[first - 1][0]))
        start = first - has_rule
        is_forwarded = any(FORWARDED.search(line[0]) for line in [lines[start], lines[0]])
        is_earlier = bool(names & SENT) or (has_rule and lines[start][0].strip("-_") != "")
        yield start, end, start > 0 and is_earlier and not is_forwarded


def _field(line: Line) -> str:
    """Return the name of the header field that a line starts, in lower case, or else ""."""
    field = FIELD.match(line[0])
    name = (field[1] or field[2]).lower() if field else ""
    return name if name in KNOWN or "-" in name else ""


def _goes_on(before: Line, line: Line, names: set[str]) -> bool:
    """Tell whether a line is the next of a header: a field, or the rest of a folded one."""
    is_adjacent = before.string.count("\n", before.end(), line.start()) <= 1
    return is_adjacent and bool(_field(line) or (indent_of(line) and names & KNOWN))


def _quotes(lines: Sequence[Line], opens: Sequence[bool]) -> Iterator[tuple[int, Part]]:
    """Yield the lines that ">" marks, and the attribution before them."""
    for is_marked, group in groupby(range(len(lines)), lambda at: lines[at][0][0] == ">"):
        if not is_marked:
            continue
        first, *_ = run = list(group)
        if first and is_attribution(lines[first - 1][0]):
            is_wrapped = first > 1 and not DATED.match(lines[first - 1][0])
            start = first - 1 - bool(is_wrapped and _starts_attribution(lines[first - 2]))
            yield from ((at, Part("quote", at == start)) for at in range(start, first))
        elif all(NOT_A_QUOTE.match(lines[at][0]) for at in run) or not (
            len(run) > 1 or opens[first] or ends_sentence(lines[first - 1])
        ):
            continue
        depth = 0  # of the line before, or 0 if that is empty
        for at in run:
            marks = "".join(QUOTE.findall(lines[at][0])[:1])
            words = lines[at][0][len(marks) :]
            is_apart = lines[at].string.count("\n", lines[at - 1].end(), lines[at].start()) > 1
            is_new = marks.count(">") != depth or is_apart or bool(MARKER.match(words))
            yield at, Part("quote", is_new if words else at == first, len(marks))
            depth = marks.count(">") if words else 0


def _signatures(lines: Sequence[Line], parts: dict[int, Part]) -> Iterator[tuple[int, Part]]:
    """Yield "--" and the few short lines between it and the end of its message.

    Outside a mail, a space must follow the dashes, as mail programs write them.

    parts: those of the headers and the quoted messages.
    """
    for is_own, group in groupby(range(len(lines)), lambda at: at not in parts):
        last = list(group)[-SIGNATURE_LINES - 1 :]
        first = next((at for at in last[:-1] if lines[at][0] == "--"), None)
        if not is_own or first is None:
            continue
        run, dashes = range(first, last[-1] + 1), lines[first]
        is_short = all(len(lines[at][0]) <= SIGNATURE_WIDTH for at in run)
        if is_short and (parts or dashes.string.startswith(" ", dashes.end())):
            yield from ((at, Part("note", at == first)) for at in run)


def _starts_attribution(line: Line) -> bool:
    return bool(DATED.match(line[0]) and re.search(r"\d", line[0]) and line[0][-1] not in ".!?")
