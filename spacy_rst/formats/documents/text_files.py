"""Reading a file of plain text or Markdown."""

import json
from contextlib import suppress

from ...errors import RstError
from ..source import Source
from .kinds import check_beginning, check_suffix

MARKDOWN_SUFFIXES = (".md", ".markdown")


def read_text(source: Source, suffix: str, limit: int = -1) -> tuple[str, str]:
    """Return a file's text, or its first `limit` characters, and its `paragraphs` setting.

    Markdown has whitespace in place of its comments.

    suffix: the file's extension. If that is unknown, the text must look like prose.
    Raises RstError if the file is not text, or is of a kind that is not read.
    """
    check_suffix(source, suffix)
    text = source.text(limit)
    if suffix in MARKDOWN_SUFFIXES:
        from ...text.markdown import without_comments

        try:
            return without_comments(text), "markdown"
        except RstError as error:
            raise source.error("as Markdown", str(error)) from None
    if suffix != ".txt":
        if _is_record(text.lstrip().partition("\n")[0]):
            cause = "this looks like JSONL. Add --jsonl, or name a text file .txt."
            raise source.error("line 1", cause)
        check_beginning(source, text)
    return text, "auto"


def _is_record(line: str) -> bool:
    """Tell whether the line is a JSON object with a "text" field, however long it is."""
    with suppress(ValueError, RecursionError):
        return line.startswith("{") and "text" in json.loads(line)
    return False
