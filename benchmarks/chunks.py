"""Our chunks beside those of LangChain's splitters, in characters and with no overlap.

Usage: python benchmarks/chunks.py markdown FOLDER MODEL...
       python benchmarks/chunks.py sections TEXTS.jsonl MODEL...
       python benchmarks/chunks.py fit TEXTS.jsonl MODEL...

In TEXTS each "text" has blank lines between paragraphs, and headings as paragraphs of their own.
`sections` removes the headings and looks for cuts where they stood. `fit` prints the weights for
topics.py, and must be given other texts.
"""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise
from pathlib import Path
from time import process_time

import langchain_text_splitters as langchain
import srsly
from sklearn.linear_model import LogisticRegression
from spacy.language import Language
from spacy.tokens import Doc

import spacy_rst
from spacy_rst.doc.blocks import kind_and_level
from spacy_rst.extracts.topics import Cues, break_cues

Splitter = Callable[[str], list[str]]


def solid(text: str) -> int:
    """Splitters drop whitespace, so a place is the count of the other characters before it."""
    return len("".join(text.split()))


def cuts_of(parts: list[str]) -> set[int]:
    return set(accumulate(map(solid, parts[:-1])))


def ours(nlp: Language, limit: int) -> Splitter:
    def split(text: str) -> list[str]:
        found = spacy_rst.chunks(nlp(text), limit, size=lambda s: len(s.text), split_tokens=True)
        return [chunk.text for chunk in found]

    return split


def recursive(limit: int) -> Splitter:
    return langchain.RecursiveCharacterTextSplitter(chunk_size=limit, chunk_overlap=0).split_text


def by_headers(limit: int) -> Splitter:
    """At every heading, then recursively: what LangChain's guide to Markdown advises."""
    levels = [("#" * level, str(level)) for level in range(1, 7)]
    headers = langchain.MarkdownHeaderTextSplitter(levels, strip_headers=False)
    split = recursive(limit)
    return lambda text: [p for s in headers.split_text(text) for p in split(s.page_content)]


def faults(doc: Doc, parts: list[str], limit: int) -> Counter:
    blocks, cuts = doc._.blocks, cuts_of(parts)
    count = Counter(chunks=len(parts), crumbs=sum(10 * len(part) < limit for part in parts))
    edges = pairwise(accumulate((solid(block.text) for block in blocks), initial=0))
    for block, (start, end) in zip(blocks, edges, strict=True):
        kind, _ = kind_and_level(block.label_)
        is_cut = any(start < cut < end for cut in cuts) and len(block.text) <= limit
        count["stranded headings"] += kind == "heading" and end in cuts
        count["code and tables cut"] += kind in ("code", "table") and is_cut
        count["paragraphs and items cut"] += kind in ("paragraph", "item", "quote") and is_cut
    return count


def markdown(folder: str, *models: str, limit: int = 1000) -> None:
    texts = [path.read_text("utf-8") for path in sorted(Path(folder).glob("*.md"))]
    pipelines = {model: spacy_rst.load(model, paragraphs="markdown") for model in models}
    docs = list(pipelines[models[0]].pipe(texts))
    splitters = {
        "recursive": recursive(limit),
        "Markdown": langchain.MarkdownTextSplitter(chunk_size=limit, chunk_overlap=0).split_text,
        "headers": by_headers(limit),
        **{model: ours(nlp, limit) for model, nlp in pipelines.items()},
    }
    for name, split in splitters.items():
        start = process_time()
        found = list(map(split, texts))
        seconds, total = process_time() - start, Counter()
        for doc, parts in zip(docs, found, strict=True):
            total.update(faults(doc, parts, limit))
        print(name, dict(total), f"{seconds:.2f} s")


def without_headings(path: str) -> Iterator[tuple[str, set[int]]]:
    """Each text, and the places where its sections start."""
    for record in srsly.read_jsonl(path):
        sections = [""]
        for paragraph in record["text"].split("\n\n"):
            if len(paragraph) >= 70 or paragraph[-1] in '.:!"”)':
                sections[-1] += paragraph + "\n\n"
            elif sections[-1]:
                sections.append("")
        yield "".join(sections), cuts_of(list(filter(None, sections)))


def sections(path: str, *models: str, limit: int = 2000) -> None:
    splitters = {model: ours(spacy_rst.load(model), limit) for model in models}
    for name, split in {"recursive": recursive(limit), **splitters}.items():
        shared = made = wanted = 0
        for text, truth in without_headings(path):
            cuts = cuts_of(split(text))
            shared, made, wanted = shared + len(cuts & truth), made + len(cuts), wanted + len(truth)
        figures = f"precision {shared / made:.1%}, recall {shared / wanted:.1%}"
        print(name, f"{made} cuts, {figures}, F1 {2 * shared / (made + wanted):.1%}")


def fit(path: str, *models: str) -> None:
    rows, labels = [], []
    for nlp in map(spacy_rst.load, models):
        for text, truth in without_headings(path):
            doc = nlp(text)
            cues = break_cues(doc._.rst_tree, doc._.blocks)
            rows += cues.values()
            labels += [solid(text[: doc[start].idx]) in truth for start in cues]
    weights = LogisticRegression(fit_intercept=False, C=10).fit(rows, labels).coef_[0]
    print(Cues(*weights.round(2).tolist()))


if __name__ == "__main__":
    {"markdown": markdown, "sections": sections, "fit": fit}[sys.argv[1]](*sys.argv[2:])
