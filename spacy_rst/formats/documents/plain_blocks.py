"""Plain text inside a document, such as the body of a mail, as elements."""

from collections.abc import Iterator

from ...text.plain import read_plain
from ...text.structure import kind_and_level
from .elements import Element


def plain_elements(text: str) -> Iterator[Element]:
    """Yield the blocks that the text would have in a text file."""
    blocks = read_plain(text, "auto").blocks
    ends = [block.start for block in blocks[1:]] + [len(text)]
    for block, end in zip(blocks, ends, strict=False):
        kind, level = kind_and_level(block.label)
        yield Element(kind, text[block.start : end].strip(), level)
