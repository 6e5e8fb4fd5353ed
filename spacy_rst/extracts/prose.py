"""Which words of a Doc are its own prose, and so may stand in a summary."""

from bisect import bisect_left, bisect_right
from itertools import groupby

from spacy.tokens import Doc, Span

from ..doc.blocks import BLOCKS, PARAGRAPHS, get_blocks, structure_of
from ..doc.plain_text import PlainText, hidden_extents
from ..text.structure import Prefix, kind_and_level


class Prose:
    """The prose of one Doc: its paragraphs, list items and quotes, less comments and struck text.

    The message that a mail quotes is not the mail's own prose, nor are a chat's speakers and times.
    """

    def __init__(self, doc: Doc) -> None:
        self.plain = PlainText(doc)
        self._flags = [False] * len(doc)
        blocks = [(block, kind_and_level(block.label_)[0]) for block in get_blocks(doc)]
        is_markdown = PARAGRAPHS.get(doc) == "markdown"
        # Plain text has no quotes but a mail's. A converted document with a header is a mail.
        is_mail = not BLOCKS.get(doc) or any(kind == "front_matter" for _, kind in blocks)
        for block, kind in blocks:
            is_message = not is_markdown and (is_mail or block[0].text.startswith(">"))
            if kind in ("paragraph", "item") or (kind == "quote" and not is_message):
                self._flags[block.start : block.end] = [True] * len(block)
        starts, ends = [t.idx for t in doc], [t.idx + len(t) for t in doc]
        for start, end in hidden_extents(doc):
            first, last = bisect_right(ends, start), bisect_left(starts, end)
            self._flags[first:last] = [False] * (last - first)
        for prefix in (edit for edit in structure_of(doc).edits if isinstance(edit, Prefix)):
            first, last = bisect_left(starts, prefix.start), bisect_right(ends, prefix.end)
            self._flags[first:last] = [False] * (last - first)

    def parts(self, span: Span) -> list[Span]:
        """Return the runs of prose in a span, or none if a reader would see no word of them."""
        doc, parts = span.doc, []
        tokens = (token.i for token in span if not token.text.isspace())
        runs = [(flag, list(run)) for flag, run in groupby(tokens, self._flags.__getitem__)]
        for is_prose, run in runs:
            part = doc[run[0] : run[-1] + 1]
            if is_prose and self.plain(part.start_char, part.end_char):
                parts.append(part)
        return parts if len(runs) == 1 or any(map(str.isalnum, self.text(parts))) else []

    def text(self, parts: list[Span]) -> str:
        """Return the text of some spans without markup, on one line."""
        return " ".join(self.plain(part.start_char, part.end_char) for part in parts)
