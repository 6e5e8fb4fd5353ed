"""Web pages, and the HTML of books and mails, as the elements that a reader sees."""

import re
from collections.abc import Iterator

from turbohtml import Element as Tag

from ..source import Source
from .elements import Element
from .html_blocks import blocks_of
from .html_furniture import remove_furniture
from .html_inline import spell_out
from .html_notes import Notes
from .html_styles import Looks, apply_styles
from .html_tree import Parser, decoded
from .plain_blocks import plain_elements

SENTENCE_BREAK = re.compile(r"\w[.?!]\s+\w|。")


def elements(source: Source) -> Iterator[Element]:
    """Yield the elements of a web page, without the site's menus, notices and the like."""
    with source.opened():  # which refuses a file of another kind
        text = decoded(source, "contents", source.path.read_bytes())
    is_xml = source.path.suffix.lower() == ".xhtml" or text.lstrip().startswith("<?xml")
    parser = Parser(source)
    root = parser.parse(text, is_xml)
    yield from page_elements(root, apply_styles(root, parser), Notes(), is_on_site=True)


def page_elements(root: Tag, looks: Looks, notes: Notes, is_on_site: bool) -> Iterator[Element]:
    """Yield the elements of a page whose styles have been applied, and then its notes.

    is_on_site: whether it is a page of a web site, which has furniture around its text.
    """
    taken = notes.take_from(root)
    if is_on_site:
        remove_furniture(root)
    for part in (root, *taken):
        spell_out(part)
    found = blocks_of(root, looks)
    size = sum(len(element.text) for element in found if element.kind != "quote")
    for element in found:
        is_whole_page = element.kind == "code" and len(element.text) > 0.8 * size
        if is_whole_page and len(SENTENCE_BREAK.findall(element.text)) > 2 + size / 1000:
            yield from plain_elements(element.text)  # as archives and mailers show plain text
        else:
            yield element
    for note in taken:
        for block in blocks_of(note, looks):
            yield Element("note", block.text.lstrip("^ "), styles=block.styles)
