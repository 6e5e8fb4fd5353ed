"""A LangChain text splitter. It needs langchain-text-splitters."""

from copy import deepcopy
from typing import Any

from langchain_core.documents import Document
from langchain_text_splitters import TextSplitter

from .splitting import pipeline, split


class RstTextSplitter(TextSplitter):
    """Splits as `spacy_rst.chunks` does, and adds "headings" to each document's metadata.

    chunk_size, chunk_overlap: in characters, unless `length_function` measures something else.
    model, paragraphs: as for `spacy_rst.load`.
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
        self._model, self._paragraphs = model, paragraphs

    def split_text(self, text: str) -> list[str]:
        """Return the text of each chunk."""
        return [document.page_content for document in self.create_documents([text])]

    def create_documents(
        self, texts: list[str], metadatas: list[dict[Any, Any]] | None = None
    ) -> list[Document]:
        """Return a Document for each chunk, with a copy of its text's metadata and its headings."""
        nlp, documents = pipeline(self._model, self._paragraphs), []
        sizes = self._chunk_size, self._chunk_overlap, self._length_function
        for text, given in zip(texts, metadatas or [{}] * len(texts), strict=True):
            for chunk, headings in split(nlp, text, *sizes):
                metadata = {**deepcopy(given), "headings": headings}
                if self._add_start_index:
                    metadata["start_index"] = chunk.start_char
                documents.append(Document(chunk.text, metadata=metadata))
        return documents
