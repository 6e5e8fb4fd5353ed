"""A mail in an .eml file: its header, its body, and the messages that it quotes."""

import re
from collections.abc import Iterator
from email import message_from_bytes, policy
from email.errors import CloseBoundaryNotFoundDefect
from email.headerregistry import HeaderRegistry, UnstructuredHeader
from email.message import EmailMessage
from itertools import groupby, zip_longest
from typing import Any, cast

from ...errors import RstError
from ...text.lines import LINE, LINE_BREAK, Part, ends_sentence
from ...text.mail import is_attribution, mail_parts
from ..source import Source
from .elements import VERBATIM, Element
from .html import page_elements
from .html_notes import Notes
from .html_styles import apply_styles
from .html_tree import Parser, decoded
from .plain_blocks import plain_elements

FIELDS = ("From", "To", "Cc", "Date", "Subject")
BODY_TYPES = ("text/plain", "text/html")
ENCRYPTED = re.compile(r"multipart/encrypted|application/(x-)?pkcs7-mime")
SIGNATURE = re.compile(r"application/(x-)?(pkcs7|pgp)-signature")
QUOTE_SIGNS = re.compile(r"(>( ?>)*+)? ?")
FLOWED_QUOTE_SIGNS = re.compile(r"(>*) ?")
MAX_FIELD = 20_000  # characters. Python takes quadratic time to parse a header's field.


def elements(source: Source) -> Iterator[Element]:
    """Yield a mail's header as front matter, and then its body. Attachments get a warning.

    Raises RstError if the mail is encrypted, or the file is not a mail.
    """
    message = _message(source)
    fields = ((name, value) for name in FIELDS for value in message.get_all(name, []))
    lines = (f"{name}: {' '.join(value.split())}" for name, value in fields)
    yield Element("front_matter", "\n".join(lines))
    parser = Parser(source)
    for part in _body_parts(source, message):
        data = cast(bytes, part.get_payload(decode=True))
        if data.lstrip().startswith(b"-----BEGIN PGP MESSAGE"):
            raise _encrypted(source)
        charset = part.get_content_charset()  # mailers call anything ASCII
        text = decoded(source, "body", data, None if charset == "us-ascii" else charset)
        if part.get_content_subtype() == "html":
            root = parser.parse(text)
            for quoted in root.select("div.yahoo_quoted"):
                quoted.tag = "blockquote"
            body = page_elements(root, apply_styles(root, parser), Notes(), is_on_site=False)
        else:
            body = _plain_body(part, text)
        yield from _with_quotes(list(body))
    if any(map(_is_cut_short, message.walk())):
        source.warn("contents", "the mail is cut short, so its end may be missing.")


def _message(source: Source) -> EmailMessage:
    with source.opened():  # which refuses a file of another kind
        data = source.path.read_bytes().removeprefix(b"\xef\xbb\xbf").lstrip()
    registry: Any = HeaderRegistry()
    for name in FIELDS:  # they are shown as written, even if they break the standard
        registry.map_to_type(name, UnstructuredHeader)
    rules = policy.default.clone(header_factory=lambda name, text: registry(name, text[:MAX_FIELD]))
    try:
        message = message_from_bytes(data, policy=rules)
    except RecursionError:
        raise source.error("contents", "the parts of this mail are nested too deep.") from None
    if not any(name in message for name in (*FIELDS, "Content-Type")):
        cause = "this is not a mail, since it starts with no header. If it is text, name it .txt."
        raise source.error("line 1", cause if data else "the file is empty.")
    return message


def _body_parts(source: Source, message: EmailMessage) -> list[EmailMessage]:
    """Return the parts that a mail program shows, and warn of those that are attached."""
    shown: list[EmailMessage] = []
    attached = []
    stack = [message]
    while stack:
        part = stack.pop()
        kind = part.get_content_type()
        if ENCRYPTED.fullmatch(kind):
            raise _encrypted(source)
        inner = cast(list[EmailMessage], part.get_payload()) if part.is_multipart() else []
        if kind == "multipart/alternative" and inner:
            readable = [other for other in inner if _has_text(other)]
            stack += readable[-1:]  # the last is the sender's favourite
        elif kind.startswith("multipart/") and inner:
            stack += reversed(inner)
        elif kind.startswith("multipart/"):
            raise source.error("contents", "the mail is damaged: its parts cannot be found.")
        elif kind in BODY_TYPES and not (part.is_attachment() or (shown and part.get_filename())):
            shown.append(part)
        elif part.is_attachment() or not (part["Content-ID"] or SIGNATURE.fullmatch(kind)):
            attached.append(repr(part.get_filename() or kind))
    if attached:
        source.warn("attachments", f"{', '.join(attached)} not read. Save each as a file.")
    return shown


def _has_text(part: EmailMessage) -> bool:
    return any(
        inner.get_content_type() in BODY_TYPES and str(inner.get_payload()).strip()
        for inner in part.walk()
    )


def _is_cut_short(part: EmailMessage) -> bool:
    return any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in part.defects)


def _encrypted(source: Source) -> RstError:
    cause = "this mail is encrypted or sealed with S/MIME or PGP. Save its text as .txt."
    return source.error("contents", cause)


def _plain_body(part: EmailMessage, text: str) -> Iterator[Element]:
    """Yield the blocks of a plain text, with those after ">" as quotes and flowed lines joined."""
    is_flowed = str(part.get_param("format")).lower() == "flowed"
    deletes_space = str(part.get_param("delsp")).lower() == "yes"
    signs = FLOWED_QUOTE_SIGNS if is_flowed else QUOTE_SIGNS
    starts = (cast(re.Match[str], signs.match(line)) for line in LINE_BREAK.split(text))
    for depth, group in groupby(starts, lambda start: start[0].count(">")):
        pieces = []
        for start in group:
            line = start.string[start.end() :] if depth or is_flowed else start.string
            if is_flowed and line.endswith(" ") and line.strip() not in ("", "--"):
                pieces.append(line[:-1] if deletes_space else line)
            else:
                pieces.append(f"{line}\n")
        for element in plain_elements("".join(pieces)):
            yield Element("quote", element.text, styles=element.styles) if depth else element


def _with_quotes(body: list[Element]) -> Iterator[Element]:
    """Mark what only words show: an earlier mail's header, its text, and "Ana wrote:"."""
    lines = list(LINE.finditer("\n\n".join(element.text for element in body)))
    parts = mail_parts(lines, [False] * len(lines))
    end = 0
    for element, following in zip_longest(body, body[1:]):
        start, end = end, end + len(LINE.findall(element.text))
        if element.kind in ("quote", *VERBATIM):
            yield element
            continue
        is_before_quote = following and following.kind == "quote"
        if is_before_quote and end > start and is_attribution(lines[end - 1][0]):
            is_wrapped = end - start == 2 and not ends_sentence(lines[start])
            parts |= dict.fromkeys(range(end - 1 - is_wrapped, end), Part("quote", False))
        own = Part(element.kind, False)
        found = [(parts.get(at, own), lines[at][0]) for at in range(start, end)]
        for kind, run in groupby(found, lambda pair: pair[0].kind):
            text = "\n".join(line[part.prefix :] for part, line in run)
            yield Element(kind, text, element.level * (kind == element.kind))
