"""What both splitters share: loading a pipeline, and going from a string to its chunks."""

from collections.abc import Callable, Hashable
from functools import lru_cache

from spacy.language import Language
from spacy.tokens import Span

from ..doc.headings import SEPARATOR, heading_paths
from ..extracts.chunks import chunks
from ..pipeline.loading import load, state_of


def pipeline(model: str, paragraphs: str) -> Language:
    """Load a pipeline, or reuse one that was loaded recently from the same files.

    Splitters hold only the model's name, so that they can be copied and sent to other processes.
    """
    return _loaded(model, paragraphs, state_of(model))


@lru_cache(maxsize=2)
def _loaded(model: str, paragraphs: str, state: Hashable) -> Language:
    return load(model, paragraphs=paragraphs)


def split(
    nlp: Language, text: str, limit: int, overlap: int, length: Callable[[str], int]
) -> list[tuple[Span, str]]:
    """Parse a text, and return each chunk with the path of headings above it.

    The path is one string, such as "Guide > Install", because vector stores take no lists.
    length: measures a string, in the unit of `limit` and `overlap`.
    """
    spans = chunks(
        nlp(text), limit, size=lambda span: length(span.text), overlap=overlap, split_tokens=True
    )
    return list(zip(spans, map(SEPARATOR.join, heading_paths(spans)), strict=True))
