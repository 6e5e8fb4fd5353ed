"""From the bytes of an HTML file to the tree that a browser builds, at a bounded cost."""

import re
from collections import defaultdict
from contextlib import suppress

import turbohtml
import turbohtml.detect  # registers the "whatwg-" codecs, which decode as browsers do
from turbohtml import Element as Tag

from ...errors import RstError
from ..source import Source

MAX_TAGS = 1_000_000  # in all the pages of a file
MAX_MATCHES = 5_000_000_000  # tries of a style rule on an element or its ancestor, likewise
MAX_DEPTH = 512  # from here on the parser puts text beside its element, where it would be shown
KEPT_LEVELS = 20  # at each end of a pile of nested elements of one name
TAG = re.compile(r"<(/?)([a-zA-Z][^\s/<>]*+)[^<>]*>")
NEVER_NESTED = re.compile(r"br|hr|img|input|link|meta|wbr|p|li|d[dt]|t[dhr]|tbody|option")
SELF_CLOSED = re.compile(r"""<(?!br\b)([a-zA-Z][^\s/<>]*+)((?:"[^"<]*"|'[^'<]*'|[^<>"'])*?)/>""")
CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
DOCTYPE_WITH_ENTITIES = re.compile(r"<!DOCTYPE[^<>\[]*\[.*?(?:\]\s*>|\Z)", re.DOTALL)


def decoded(source: Source, place: str, data: bytes, declared: str | None = None) -> str:
    """Decode bytes as a browser does, and warn if that needed a guess or lost characters.

    An encoding that the user named comes first. Raises RstError if the bytes are not valid in it.

    declared: the encoding that something outside the bytes names. An unknown one is ignored.
    """
    if source.encoding:
        try:
            return source.checked(data.decode(source.encoding, "surrogateescape"))
        except UnicodeError:
            raise source.encoding_error(place) from None
    if data.count(b"<") > MAX_TAGS:
        raise _too_large(source)
    page = None
    with suppress(LookupError):
        page = turbohtml.parse(data, encoding=declared, detect_encoding=True)
    page = page or turbohtml.parse(data, detect_encoding=True)
    text = data.decode(f"whatwg-{page.encoding}").lstrip("\ufeff")
    remedy = "Name the right encoding with --encoding (in Python, encoding=)."
    if page.encoding_confidence != "certain" and page.encoding != "UTF-8" and not text.isascii():
        source.warn(place, f"no encoding is declared, so {page.encoding} was guessed. {remedy}")
    elif text.count("\ufffd") > data.count("\ufffd".encode()):
        source.warn(place, f"some characters are not valid {page.encoding}, and are lost. {remedy}")
    return text


class Parser:
    """Parses the pages of one file, and keeps count of the work that they have cost."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._tags = self._matches = 0

    def parse(self, text: str, is_xml: bool = False) -> Tag:
        """Return the root element. Raises RstError if the file is too large or too deep."""
        self._tags += text.count("<")
        if self._tags > MAX_TAGS:
            raise _too_large(self._source)
        text = _xhtml_as_html(text) if is_xml else text
        if max(_depths(root := _root(text))) < MAX_DEPTH:
            return root
        if max(_depths(root := _root(_flattened(text)))) < MAX_DEPTH:
            return root
        cause = f"elements of many kinds are nested over {MAX_DEPTH} deep. Save its text as .txt."
        raise self._source.error("contents", cause)

    def count_styles(self, root: Tag, selectors: int) -> None:
        """Count the work of styling a page. Raises RstError if the file needs too much."""
        self._matches += selectors * sum(_depths(root))
        if self._matches > MAX_MATCHES:
            cause = "it has too many style rules for its size. Split it, or save its text as .txt."
            raise self._source.error("contents", cause)


def _too_large(source: Source) -> RstError:
    return source.error("contents", f"it has more than the limit of {MAX_TAGS:,} tags. Split it.")


def _root(text: str) -> Tag:
    page = turbohtml.parse(text, scripting=True, allow_declarative_shadow_roots=False)
    assert page.root is not None  # the standard supplies one
    return page.root


def _depths(root: Tag) -> list[int]:
    depths: dict[object, int] = {root: 1}
    for tag in root.iter_elements():
        depths[tag] = depths.get(tag.parent, 0) + 1
    return list(depths.values())


def _xhtml_as_html(text: str) -> str:
    """Rewrite what only XML has. An XML parser would refuse the many books that are ill-formed."""
    text = DOCTYPE_WITH_ENTITIES.sub("", text)
    text = CDATA.sub(lambda found: found[1].replace("&", "&amp;").replace("<", "&lt;"), text)
    return SELF_CLOSED.sub(r"<\1\2></\1>", text)


def _flattened(text: str) -> str:
    """Empty the middle levels of each pile of elements, such as that of many unclosed <font>s."""
    piles: defaultdict[str, list[re.Match[str]]] = defaultdict(list)
    emptied = set()
    for tag in TAG.finditer(text):
        if NEVER_NESTED.fullmatch(name := tag[2].lower()):
            continue
        pile = piles[name]
        if not tag[1]:
            pile.append(tag)
            if len(pile) > 2 * KEPT_LEVELS:
                emptied.add(pile[-KEPT_LEVELS - 1].start())
        elif pile and pile.pop().start() in emptied:
            emptied.add(tag.start())
    return TAG.sub(lambda tag: f"<{tag[2]}></{tag[2]}>" if tag.start() in emptied else tag[0], text)
