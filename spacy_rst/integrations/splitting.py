"""From a string to its chunks."""

from collections.abc import Callable
from functools import lru_cache

from spacy.language import Language
from spacy.tokens import Span

from ..doc.headings import SEPARATOR, heading_paths
from ..extracts.chunks import chunks
from ..pipeline.loading import load


@lru_cache(maxsize=2)
def pipeline(model: str, paragraphs: str) -> Language:
    """Splitters hold only its name, so that they can be copied and sent to other processes."""
    return load(model, paragraphs=paragraphs)


def split(
    nlp: Language, text: str, limit: int, overlap: int, length: Callable[[str], int]
) -> list[tuple[Span, str]]:
    """Each chunk with its path of headings, as one string: vector stores take no lists."""
    found = chunks(
        nlp(text), limit, size=lambda span: length(span.text), overlap=overlap, split_tokens=True
    )
    return list(zip(found, map(SEPARATOR.join, heading_paths(found)), strict=True))
