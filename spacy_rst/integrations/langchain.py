"""A LangChain text splitter. It needs langchain-text-splitters."""

from bisect import bisect_left
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from langchain_core.documents import Document
from langchain_text_splitters import TextSplitter

from ..doc.blocks import check_paragraphs
from .splitting import HEADINGS, Chunk, ParsedText


class RstTextSplitter(TextSplitter):
    """Splits as `spacy_rst.chunks` does, and adds "headings" to each document's metadata.

    chunk_size, chunk_overlap: in characters, unless `length_function` measures something else.
    model, paragraphs: as for `spacy_rst.load`. Markdown loses its comments and struck text.
    settings: passed on to LangChain's TextSplitter.
    """

    def __init__(
        self,
        chunk_size: int = 4000,
        chunk_overlap: int = 0,
        *,
        model: str = "en_rst_small",
        paragraphs: str = "auto",
        **settings: Any,
    ) -> None:
        super().__init__(chunk_size, chunk_overlap, **settings)
        self._model, self._paragraphs = model, check_paragraphs(paragraphs)

    def split_text(self, text: str) -> list[str]:
        """Return the text of each chunk."""
        return [chunk.text for chunk in self._chunks(text)]

    def create_documents(
        self, texts: list[str], metadatas: list[dict[Any, Any]] | None = None
    ) -> list[Document]:
        """Return a Document for each chunk, with its headings and a copy of its text's metadata."""
        documents = []
        for text, given in zip(texts, metadatas or [{}] * len(texts), strict=True):
            for chunk in self._chunks(text):
                metadata = deepcopy(given)
                metadata.setdefault(HEADINGS, chunk.headings)
                if self._add_start_index:
                    metadata["start_index"] = chunk.start
                documents.append(Document(chunk.text, metadata=metadata))
        return documents

    def _chunks(self, text: str) -> list[Chunk]:
        parsed = ParsedText(text, self._model, self._paragraphs)
        chunks = parsed.split(self._chunk_size, self._chunk_overlap, self._length_function)
        if self._strip_whitespace:
            return chunks
        kept = [Chunk("", 0, 0, "")]
        for chunk in [*chunks, Chunk("", len(text), len(text), "")]:
            before = kept.pop()
            kept += self._spaced(before, parsed.between(before.end, chunk.start), chunk)
        return [chunk for chunk in kept if chunk.text]

    def _spaced(self, before: Chunk, gap: str, after: Chunk) -> Iterator[Chunk]:
        """Yield two chunks with the whitespace between them.

        It goes to the second if it fits there, as in LangChain's splitters, and otherwise to the
        first. What fits in neither is a chunk of its own.
        """
        if after.text and gap and self._length_function(gap + after.text) <= self._chunk_size:
            gap, after = "", after._replace(text=gap + after.text, start=before.end)

        def overflows(count: int) -> bool:
            return self._length_function(before.text + gap[used : used + count]) > self._chunk_size

        used = 0
        while used < len(gap):
            counts = range(1, min(len(gap) - used, self._chunk_size) + 1)
            room = bisect_left(counts, True, key=overflows)
            count = room or int(not before.text)
            yield before._replace(text=before.text + gap[used : used + count])
            used += count
            before = Chunk("", before.end + count, before.end + count, before.headings)
        yield from (before, after)
