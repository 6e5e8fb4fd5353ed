"""EPUB books: their pages in reading order, with the notes at the end."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache
from urllib.parse import unquote

from lxml import etree

from ...errors import RstError
from ..source import Source
from .archive import Archive
from .elements import Element
from .html import page_elements
from .html_notes import Notes
from .html_styles import apply_styles, is_for_screen, rules_of
from .html_tree import Parser, decoded

CONTAINER, ENCRYPTION = "META-INF/container.xml", "META-INF/encryption.xml"
PAGE_TYPES = {"application/xhtml+xml", "text/html", "text/x-oeb1-document"}
CONTENTS = r"nav, [role=doc-toc], [epub\:type~=toc]"
LICENCES = {"rights.xml", "META-INF/rights.xml", "META-INF/sinf.xml", "META-INF/license.lcpl"}
MARKUP = re.compile(rb"[\s\0\xef\xbb\xbf\xfe\xff]*(<|\Z)")  # after any byte order mark
DRM = "this book is encrypted with DRM. Only a copy without DRM can be read."


def elements(source: Source) -> Iterator[Element]:
    """Yield the elements of a book. A page that cannot be read gets a warning.

    Raises RstError if the book has DRM, or is not an EPUB file.
    """
    with Archive(source) as archive:
        pages = list(_spine(archive))
        if _encrypted(archive).intersection(pages):  # other books encrypt only their fonts
            raise source.error("contents", DRM)
        parser, notes = Parser(source), Notes()

        @cache
        def rules_in(name: str) -> str:
            return rules_of(archive.read(name).decode("utf-8-sig", "replace"))

        for name in pages:
            if (data := _page(archive, name)) is None:
                continue
            root = parser.parse(decoded(source, name, data), is_xml=True)
            sheets = dict.fromkeys(
                _resolved(name, link.attr("href"))
                for link in root.select("link[rel=stylesheet i]")
                if is_for_screen(link.attr("media") or "")
            )
            rules = [rules_in(sheet) for sheet in sheets if sheet in archive.names]
            looks = apply_styles(root.remove(CONTENTS), parser, rules)
            notes.page = posixpath.basename(name)
            yield from page_elements(root, looks, notes, is_on_site=False)


def _spine(archive: Archive) -> Iterator[str]:
    """Yield the names of the book's pages in reading order, each once."""
    if (rootfile := archive.xml(CONTAINER).find(".//{*}rootfile[@full-path]")) is None:
        raise archive.source.error(CONTAINER, "this part of the file names no book.")
    package = archive.xml(package_name := _resolved("", rootfile.get("full-path")))
    items = {item.get("id"): item for item in package.iterfind(".//{*}item")}
    seen = set()
    for reference in package.iterfind(".//{*}itemref"):
        item = items.get(reference.get("idref"), etree.Element("item"))
        if item.get("media-type") not in PAGE_TYPES:
            item = items.get(item.get("fallback", ""), item)
        name = _resolved(package_name, item.get("href"))
        if item.get("media-type") not in PAGE_TYPES:
            place = item.get("href") or f"page {reference.get('idref')}"
            archive.source.warn(place, "this page is missing or is not HTML, and is left out.")
        elif name not in seen:
            seen.add(name)
            yield name


def _page(archive: Archive, name: str) -> bytes | None:
    """Return a page, or warn and return None if it is missing or damaged."""
    try:
        if MARKUP.match(data := archive.read(name)):
            return data
    except RstError:
        if archive.is_past_limit:
            raise
    else:
        if archive.names & LICENCES:
            raise archive.source.error("contents", DRM)
    archive.source.warn(name, "this page is missing or damaged, and is left out.")
    return None


def _encrypted(archive: Archive) -> set[str]:
    if ENCRYPTION not in archive.names:
        return set()
    references = archive.xml(ENCRYPTION).iterfind(".//{*}CipherReference")
    return {_resolved("", reference.get("URI")) for reference in references}


def _resolved(base: str, address: str | None) -> str:
    """Return the name of the part that an address in the part `base` leads to."""
    path = unquote((address or "").partition("#")[0])
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), path)).lstrip("/")
