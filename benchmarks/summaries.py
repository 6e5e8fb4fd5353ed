"""Score our summaries and two baselines against the five that GUM has for each document.

Usage: python benchmarks/summaries.py GUM_FOLDER CORPUS_FOLDER MODEL...

It reads dev and test. The step `fit_summarizer` fits the weights on train.
"""

import re
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from statistics import mean

from spacy.tokens import Doc, Span

import spacy_rst
from spacy_rst.extracts.passages import sentences_of
from spacy_rst.training.extracts import read_summaries

BUDGET = 60  # tokens


def ngrams(text: str, n: int) -> Counter[tuple[str, ...]]:
    """Count a text's sequences of `n` words, in lower case."""
    words = re.findall(r"\w+", text.lower())
    return Counter(tuple(words[i : i + n]) for i in range(len(words) - n + 1))


def rouge(spans: list[Span], references: list[str], n: int) -> float:
    """Return a summary's ROUGE-N F1 in percent, as the mean over the references."""
    ours = ngrams(" ".join(span.text for span in spans), n)
    others = [ngrams(reference, n) for reference in references]
    return mean(200 * (ours & other).total() / (ours.total() + other.total()) for other in others)


def first_sentences(doc: Doc) -> list[Span]:
    """Return the first sentences within the budget, skipping any that does not fit."""
    taken: list[Span] = []
    for sentence in sentences_of(doc._.rst_tree):
        if sum(map(len, taken)) + len(sentence.span) <= BUDGET:
            taken.append(sentence.span)
    return taken


METHODS: dict[str, Callable[[Doc], list[Span]]] = {
    "the first tokens": lambda doc: [doc[:BUDGET]],
    "the first sentences": first_sentences,
    "summarize": lambda doc: spacy_rst.summarize(doc, BUDGET),
    "summarize, clauses": lambda doc: spacy_rst.summarize(doc, BUDGET, clauses=True),
}


def main(gum: str, corpus: str, *models: str) -> None:
    """Print ROUGE-1 and ROUGE-2 for each model and method."""
    files = [Path(corpus, f"{split}.spacy") for split in ("dev", "test")]
    texts = [pair for file in files for pair in read_summaries(Path(gum), file)]
    for model in models:
        nlp = spacy_rst.load(model)
        documents = [(nlp(text), references) for text, references in texts]
        for name, method in METHODS.items():
            pairs = [(method(doc), references) for doc, references in documents]
            figures = (f"ROUGE-{n} {mean(rouge(*pair, n) for pair in pairs):.1f}" for n in (1, 2))
            print(model, name, *figures, sep="\t")


if __name__ == "__main__":
    main(*sys.argv[1:])
