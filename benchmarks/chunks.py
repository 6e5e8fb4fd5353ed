"""Compare our chunks with those of LangChain's splitters, in characters and with no overlap.

    python benchmarks/chunks.py markdown FOLDER MODEL...
    python benchmarks/chunks.py sections TEXTS.jsonl MODEL...

In TEXTS each "text" has blank lines between paragraphs, and headings as paragraphs of their own.
Use other texts than those that the step `fit_chunker` was given.
"""

import sys
from collections import Counter
from collections.abc import Callable
from itertools import accumulate, pairwise
from pathlib import Path
from time import process_time

import langchain_text_splitters as langchain
from spacy.language import Language
from spacy.tokens import Doc

import spacy_rst
from spacy_rst.evaluation.parseval import Tally
from spacy_rst.formats.treebanks.segments import non_space_length
from spacy_rst.text.structure import kind_and_level
from spacy_rst.training.extracts import cut_positions, read_sections

Splitter = Callable[[str], list[str]]


def rst_splitter(nlp: Language, limit: int) -> Splitter:
    """Return a splitter that parses a text and calls `spacy_rst.chunks`."""

    def split(text: str) -> list[str]:
        chunks = spacy_rst.chunks(nlp(text), limit, size=lambda s: len(s.text), split_tokens=True)
        return [chunk.text for chunk in chunks]

    return split


def recursive(limit: int) -> Splitter:
    """Return LangChain's recursive splitter."""
    return langchain.RecursiveCharacterTextSplitter(chunk_size=limit, chunk_overlap=0).split_text


def by_headers(limit: int) -> Splitter:
    """Return a splitter that cuts at every heading and then recursively, as LangChain advises."""
    levels = [("#" * level, str(level)) for level in range(1, 7)]
    headers = langchain.MarkdownHeaderTextSplitter(levels, strip_headers=False)
    split = recursive(limit)
    return lambda text: [p for s in headers.split_text(text) for p in split(s.page_content)]


def faults(doc: Doc, parts: list[str], limit: int) -> Counter[str]:
    """Count a text's chunks, the tiny ones, the stranded headings, and needless cuts in blocks."""
    blocks, cuts = doc._.blocks, cut_positions(parts)
    count = Counter(chunks=len(parts), tiny_chunks=sum(10 * len(part) < limit for part in parts))
    edges = pairwise(accumulate((non_space_length(block.text) for block in blocks), initial=0))
    for block, (start, end) in zip(blocks, edges, strict=True):
        kind, _ = kind_and_level(block.label_)
        is_cut = any(start < cut < end for cut in cuts) and len(block.text) <= limit
        count["stranded headings"] += kind == "heading" and end in cuts
        count["code and tables cut"] += kind in ("code", "table") and is_cut
        count["paragraphs and items cut"] += kind in ("paragraph", "item", "quote") and is_cut
    return count


def markdown(source: str, *models: str, limit: int = 1000) -> None:
    """Print each splitter's faults and CPU time on the Markdown files in a folder."""
    texts = [path.read_text("utf-8") for path in sorted(Path(source).glob("*.md"))]
    pipelines = {model: spacy_rst.load(model, paragraphs="markdown") for model in models}
    docs = list(pipelines[models[0]].pipe(texts))
    splitters = {
        "recursive": recursive(limit),
        "Markdown": langchain.MarkdownTextSplitter(chunk_size=limit, chunk_overlap=0).split_text,
        "headers": by_headers(limit),
        **{model: rst_splitter(nlp, limit) for model, nlp in pipelines.items()},
    }
    for name, split in splitters.items():
        start = process_time()
        chunks = list(map(split, texts))
        seconds, total = process_time() - start, Counter[str]()
        for doc, parts in zip(docs, chunks, strict=True):
            total.update(faults(doc, parts, limit))
        print(name, dict(total), f"{seconds:.2f} s")


def sections(source: str, *models: str, limit: int = 2000) -> None:
    """Remove the texts' headings, and score each splitter's cuts by where the headings stood."""
    splitters = {model: rst_splitter(spacy_rst.load(model), limit) for model in models}
    for name, split in {"recursive": recursive(limit), **splitters}.items():
        tally = Tally()
        for text, section_starts in read_sections(Path(source)):
            tally.add(cut_positions(split(text)), section_starts)
        figures = f"precision {tally.precision:.1%}, recall {tally.recall:.1%}, F1 {tally.f1:.1%}"
        print(name, f"{tally.predicted} cuts, {figures}")


if __name__ == "__main__":
    {"markdown": markdown, "sections": sections}[sys.argv[1]](*sys.argv[2:])
