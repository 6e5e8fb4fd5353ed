"""A LlamaIndex node parser. It needs llama-index-core."""

from collections.abc import Callable, Sequence, Sized
from typing import Any

from llama_index.core.bridge.pydantic import Field
from llama_index.core.node_parser import NodeParser
from llama_index.core.node_parser.node_utils import build_nodes_from_splits
from llama_index.core.schema import BaseNode
from llama_index.core.utils import get_tokenizer, get_tqdm_iterable

from .splitting import pipeline, split


class RstNodeParser(NodeParser):
    """Splits as `spacy_rst.chunks` does, and adds "headings" to each node's metadata.

    chunk_size, chunk_overlap: in tokens of a node's text. Its metadata is not counted.
    model, paragraphs: as for `spacy_rst.load`.
    tokenizer: gives the tokens to count; by default it is LlamaIndex's global tokenizer.
    """

    chunk_size: int = Field(default=1024, gt=0)
    chunk_overlap: int = Field(default=0, ge=0)
    model: str = "en_rst_small"
    paragraphs: str = "auto"
    tokenizer: Callable[[str], Sized] | None = Field(default=None, exclude=True)

    @classmethod
    def class_name(cls) -> str:
        """Return the name under which LlamaIndex serializes this class."""
        return "RstNodeParser"

    def _parse_nodes(
        self, nodes: Sequence[BaseNode], show_progress: bool = False, **kwargs: Any
    ) -> list[BaseNode]:
        nlp, tokenize = pipeline(self.model, self.paragraphs), self.tokenizer or get_tokenizer()
        sizes = self.chunk_size, self.chunk_overlap, lambda text: len(tokenize(text))
        parsed: list[BaseNode] = []
        for node in get_tqdm_iterable(nodes, show_progress, "Parsing nodes"):
            chunks = split(nlp, node.get_content(), *sizes)
            texts = [chunk.text for chunk, _ in chunks]
            parts = build_nodes_from_splits(texts, node, id_func=self.id_func)
            for part, (_, headings) in zip(parts, chunks, strict=True):
                if self.include_metadata:
                    part.metadata["headings"] = headings
            parsed += parts
        return parsed
