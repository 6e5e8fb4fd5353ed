"""Turn Docs into a string, in any file format that is text or as any kind of picture."""

from collections.abc import Callable, Iterable

from spacy.tokens import Doc

from ..doc.annotations import get_edus, get_meta
from ..doc.arguments import root_of
from ..errors import RstError
from ..formats.files import checked_docs, text_format_name, warn_dropped
from ..formats.table import OUTPUT_FORMATS
from .figure import render
from .page import render_page
from .terminal import draw_tree

PAGE = "html"
# The pictures of one Doc. Nobody takes a picture for a copy, so nothing is reported as dropped.
PICTURES: dict[str, Callable[[Doc], str]] = {
    "svg": render,
    "latex": lambda doc: render(doc, format="latex"),
    "tex": lambda doc: render(doc, format="latex"),
    "tree": lambda doc: f"{tree}\n" if (tree := draw_tree(doc)) else "",
}


def dumps(docs: Doc | Iterable[Doc], format: str) -> str:
    """Return one Doc, or several, as a string.

    A file format gives what `write` would write, with the same warning of what it cannot hold.

    format: the name of any file format but "spacy"; or "html" for the page, "svg", "latex" or
        "tex" for a figure, or "tree" for indented lines. Case and a leading dot do not matter.
    Raises RstError if the format is unknown, needs a layer that a Doc lacks, or holds one document
    and is given another number of them.
    """
    if isinstance(docs, str) and not isinstance(format, str):
        raise RstError('The Doc comes first, and then the format, as in dumps(doc, "json").')
    name = text_format_name(format, [*OUTPUT_FORMATS, PAGE, *PICTURES])
    docs, file_format = list(checked_docs(docs)), OUTPUT_FORMATS.get(name)
    if len(docs) != 1 and not (file_format.holds_several if file_format else name == PAGE):
        raise RstError(
            f"The format {name!r} holds one document, and there are {len(docs)}. Call dumps() for "
            'each, or use "jsonl" or "html".'
        )
    if file_format:
        text = b"".join(file_format.serialize(docs)).decode()
        warn_dropped(layer for doc in docs for layer in file_format.dropped(doc))
        return text
    for doc in docs:
        if not get_edus(doc):
            root_of(doc)  # raises RstError unless the Doc is blank
    return _page(docs) if name == PAGE else PICTURES[name](docs[0])


def _page(docs: list[Doc]) -> str:
    """Return the page, which lists each Doc under its id or else its number."""
    names = [str(get_meta(doc).get("id", f"Document {n}")) for n, doc in enumerate(docs, 1)]
    title = names[0] if len(docs) == 1 else f"{len(docs)} documents"
    return render_page(zip(names, docs, strict=True), title=title)
