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

    `model` and `paragraphs` are those of `spacy_rst.load`. Sizes count the tokens of a node's
    text, by `tokenizer` or else by LlamaIndex's global one.
    """

    chunk_size: int = Field(default=1024, gt=0)
    chunk_overlap: int = Field(default=0, ge=0)
    model: str = "en_rst_small"
    paragraphs: str = "auto"
    tokenizer: Callable[[str], Sized] | None = Field(default=None, exclude=True)

    @classmethod
    def class_name(cls) -> str:
        return "RstNodeParser"

    def _parse_nodes(
        self, nodes: Sequence[BaseNode], show_progress: bool = False, **kwargs: Any
    ) -> list[BaseNode]:
        nlp, tokenize = pipeline(self.model, self.paragraphs), self.tokenizer or get_tokenizer()
        sizes = self.chunk_size, self.chunk_overlap, lambda text: len(tokenize(text))
        parsed: list[BaseNode] = []
        for node in get_tqdm_iterable(nodes, show_progress, "Parsing nodes"):
            found = split(nlp, node.get_content(), *sizes)
            parts = build_nodes_from_splits([c.text for c, _ in found], node, id_func=self.id_func)
            for part, (_, headings) in zip(parts, found, strict=True):
                if self.include_metadata:
                    part.metadata["headings"] = headings
            parsed += parts
        return parsed
