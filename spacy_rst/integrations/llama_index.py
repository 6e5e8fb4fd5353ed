"""A LlamaIndex node parser. It needs llama-index-core."""

import asyncio
from collections.abc import Callable, Sequence, Sized
from typing import Any, Self

import srsly
from llama_index.core.bridge.pydantic import Field, field_serializer, model_validator
from llama_index.core.callbacks import CBEventType, EventPayload
from llama_index.core.node_parser.interface import MetadataAwareTextSplitter
from llama_index.core.node_parser.node_utils import build_nodes_from_splits, default_id_func
from llama_index.core.schema import BaseNode, Document, ImageDocument, MetadataMode, TextNode
from llama_index.core.utils import get_tokenizer, get_tqdm_iterable

from ..doc.blocks import check_paragraphs
from ..errors import RstError
from .splitting import HEADINGS, Chunk, ParsedText

# Tokenizers are told apart by how many tokens they find in each of these.
PROBES = (
    "The valves didn't close, so we re-ran the well-known tests (twice).",
    "Antidisestablishmentarianism uncharacteristically Überraschungsmenü",
    "1234567890 3.14159 2024-01-31 https://example.org/a_b?c=d",
    "def f(x):\n\n        return x**2\t# done\n",
    "雨が降ったので 我们在家 привет мир नमस्ते 🙂",
)


class RstNodeParser(MetadataAwareTextSplitter):
    """Splits as `spacy_rst.chunks` does, and adds "headings" to each node's metadata.

    chunk_size: in tokens of a node as a model gets it, that is, with its metadata.
    chunk_overlap: in tokens of a node's text.
    model, paragraphs: as for `spacy_rst.load`. Markdown loses its comments and struck text.
    tokenizer: gives the tokens to count; by default it is LlamaIndex's global tokenizer.
    """

    chunk_size: int = Field(default=1024, gt=0)
    chunk_overlap: int = Field(default=0, ge=0)
    model: str = "en_rst_small"
    paragraphs: str = "auto"
    tokenizer: Callable[[str], Sized] | None = None

    @classmethod
    def class_name(cls) -> str:
        """Return the name under which LlamaIndex serializes this class."""
        return "RstNodeParser"

    def split_text(self, text: str) -> list[str]:
        """Return the text of each chunk."""
        return self.split_text_metadata_aware(text, "")

    def split_text_metadata_aware(self, text: str, metadata_str: str) -> list[str]:
        """Return the text of each chunk, with room left in each for the metadata."""
        parsed = ParsedText(text, self.model, self.paragraphs)
        reserved = self._length(metadata_str) if metadata_str else 0
        return [chunk.text for chunk in self._split(parsed, text, reserved)]

    def _parse_nodes(
        self, nodes: Sequence[BaseNode], show_progress: bool = False, **kwargs: Any
    ) -> list[BaseNode]:
        progress = get_tqdm_iterable(nodes, show_progress, "Parsing nodes")
        return [part for node in progress for part in self._parts(node)]

    async def _aparse_nodes(
        self, nodes: Sequence[BaseNode], show_progress: bool = False, **kwargs: Any
    ) -> list[BaseNode]:
        return await asyncio.to_thread(self._parse_nodes, nodes, show_progress, **kwargs)

    def _postprocess_parsed_nodes(
        self, nodes: list[BaseNode], parent_doc_map: dict[str, Document]
    ) -> list[BaseNode]:
        """Keep our offsets. LlamaIndex searches for a node's text, and can find an earlier copy."""
        offsets = [(n, n.start_char_idx, n.end_char_idx) for n in nodes if isinstance(n, TextNode)]
        nodes = super()._postprocess_parsed_nodes(nodes, parent_doc_map)
        for node, start, end in offsets:
            node.start_char_idx, node.end_char_idx = start, end
        return nodes

    def _parts(self, node: BaseNode) -> list[TextNode]:
        """Split one node. A model gets its headings only if they take at most half of the room."""
        text = node.get_content(MetadataMode.NONE)
        parsed = ParsedText(text, self.model, self.paragraphs)
        adds_headings = self.include_metadata and HEADINGS not in node.metadata
        [probe] = build_nodes_from_splits(["x"], node)

        def size_of(**added: str) -> int:
            probe.metadata = {**node.metadata, **added} if self.include_metadata else {}
            texts = map(probe.get_content, (MetadataMode.EMBED, MetadataMode.LLM))
            return max(map(self._length, texts)) - self._length("x")

        least, paths = size_of(), filter(None, parsed.all_headings() if adds_headings else ())
        sizes = {path: size_of(headings=path) for path in paths}
        shown = {path: size for path, size in sizes.items() if 2 * size <= self.chunk_size + least}
        chunks = self._split(parsed, text, max([least, *shown.values()]))
        if isinstance(node, ImageDocument) and not chunks:  # the image still needs a node
            chunks = [Chunk("", 0, 0, "")]
        parts = build_nodes_from_splits([c.text for c in chunks], node, id_func=self.id_func)
        for part, chunk in zip(parts, chunks, strict=True):
            part.start_char_idx, part.end_char_idx = chunk.start, chunk.end
            if self.include_metadata:
                part.metadata = {**node.metadata, HEADINGS: chunk.headings} | node.metadata
            if adds_headings and chunk.headings not in shown:
                part.excluded_embed_metadata_keys = [*node.excluded_embed_metadata_keys, HEADINGS]
                part.excluded_llm_metadata_keys = [*node.excluded_llm_metadata_keys, HEADINGS]
        return parts

    def _split(self, parsed: ParsedText, text: str, reserved: int) -> list[Chunk]:
        if reserved >= self.chunk_size:
            raise RstError(
                f"The metadata takes {reserved} tokens, which leaves no room in a chunk of "
                f"{self.chunk_size}. Raise chunk_size, or add keys to the document's "
                "excluded_embed_metadata_keys and excluded_llm_metadata_keys."
            )
        payload = {EventPayload.CHUNKS.value: [text]}
        with self.callback_manager.event(CBEventType.CHUNKING, payload) as event:
            chunks = parsed.split(self.chunk_size - reserved, self.chunk_overlap, self._length)
            event.on_end({EventPayload.CHUNKS.value: [chunk.text for chunk in chunks]})
        return chunks

    def _length(self, text: str) -> int:
        return len((get_tokenizer() if self.tokenizer is None else self.tokenizer)(text))

    @model_validator(mode="after")
    def _check_settings(self) -> Self:
        check_paragraphs(self.paragraphs)
        if self.chunk_overlap > self.chunk_size:
            raise RstError(f"chunk_overlap must not exceed the chunk_size of {self.chunk_size}.")
        return self

    @field_serializer("tokenizer")
    def _describe_tokenizer(self, tokenizer: object) -> dict[str, Any]:
        """Describe the tokenizer, since an ingestion pipeline keys its cache on `to_dict`."""
        return {"is_default": tokenizer is None, "counts": [*map(self._length, PROBES)]}

    @classmethod
    def from_dict(cls, data: dict[str, Any], **kwargs: Any) -> Self:
        """Make a parser from what `to_dict` gave.

        Raises RstError if it had a `tokenizer` or an `id_func` of its own that is not given again.
        """
        settings = data | kwargs
        for name in ("tokenizer", "id_func"):
            if isinstance(described := settings.get(name), dict):
                is_default = described.get("id_func_name") == default_id_func.__name__
                if not described.get("is_default", is_default):
                    raise RstError(
                        f"This parser had its own {name}, and a function cannot be stored. Pass it "
                        f"again, as in from_dict(data, {name}=...)."
                    )
                del settings[name]
        return super().from_dict(settings)

    def __getstate__(self) -> dict[str, Any]:
        """Pickle lambdas too. LlamaIndex would delete them, even from the original parser."""
        functions = {"tokenizer": self.tokenizer, "id_func": self.id_func}
        state = MetadataAwareTextSplitter.__getstate__(
            self.model_copy(update=dict.fromkeys(functions))
        )
        return state | {"functions": srsly.pickle_dumps(functions)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        functions = srsly.pickle_loads(state["functions"]) if "functions" in state else {}
        super().__setstate__(state | {"__dict__": state["__dict__"] | functions})
