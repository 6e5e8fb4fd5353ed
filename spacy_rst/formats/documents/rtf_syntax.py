"""The syntax of RTF: its groups, its control words, and the code pages of its text."""

import codecs
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..source import Source
from .archive import wrong_kind

START = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?=\{\s*\\rtf)")
TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]+)(?P<number>-?[0-9]{1,10})?[0-9]* ?"
    rb"|\\'(?P<hex>[0-9a-fA-F]{2})"
    rb"|(?P<text>[^\\{}\r\n]+)|\\(?P<escaped>[\\{}])"
    rb"|(?P<brace>[{}])|\\(?P<sign>.)|[\r\n]+",
    re.DOTALL,
)
# The code page of each character set that a font can have.
CHARSETS = {0: 1252, 77: 10000, 128: 932, 129: 949, 130: 1361, 134: 936, 136: 950, 161: 1253}
CHARSETS |= {162: 1254, 163: 1258, 177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874}
CHARSETS |= {2: 28591, 238: 1250, 254: 437, 255: 850}
CODECS = {10000: "mac_roman", 10007: "mac_cyrillic", 10029: "mac_latin2", 28591: "latin-1"}


class Token(NamedTuple):
    """A brace, a control word or sign with its number, or else, with no name, a stretch of text."""

    name: str
    number: int | None = None
    text: bytes = b""


def tokens(source: Source) -> Iterator[Token]:
    """Yield the tokens of an RTF file, without its binary data.

    Adjacent text and escaped bytes are one token, since a character may take several bytes.
    Raises RstError if the file is of another kind, or is cut short.
    """
    data = source.path.read_bytes()
    if not (match := START.match(data)):
        raise wrong_kind(source)
    position, depth, text = match.end(), 0, bytearray()
    while match := TOKEN.match(data, position):
        position = match.end()
        if (kind := match.lastgroup) in ("text", "escaped", "hex"):
            text += bytes.fromhex(match[kind].decode()) if kind == "hex" else match[kind]
        elif kind:
            if text:
                yield Token("", text=bytes(text))
                text.clear()
            name = (match["word"] or match[kind]).decode("latin-1")
            number = int(match["number"]) if kind == "number" else None
            position += max(number or 0, 0) if name == "bin" else 0
            yield Token(name, number)
            depth += (name == "{") - (name == "}")
            if not depth:
                if data[position:].strip(b"\0\x1a\t\r\n }"):
                    source.warn(
                        f"byte {position}", "the document ends here, and the rest is not read."
                    )
                return
    raise source.error("contents", "it is cut short. Get a new copy.")


def decoded(text: bytes, code_page: int, source: Source) -> str:
    """Return text that is stored in a code page. Raises RstError if that is not a known one."""
    try:
        return codecs.decode(text, CODECS.get(code_page, f"cp{code_page}"), "replace")
    except LookupError:
        cause = f"its code page, {code_page}, is not known. Save the file as .docx."
        raise source.error("contents", cause) from None
