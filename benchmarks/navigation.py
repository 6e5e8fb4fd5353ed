"""Time the attributes of tokens and spans on a short and a long Doc, to show linear growth.

python benchmarks/navigation.py corpus/gum/dev.spacy
"""

import sys
from collections.abc import Callable
from pathlib import Path
from time import process_time

from spacy.tokens import Doc, Token
from speed import long_text, read_documents

import spacy_rst

STEPS: dict[str, Callable[[Token], object]] = {
    "token._.edu": lambda token: token._.edu,
    "token._.rst_relation": lambda token: token._.rst_relation,
    "span._.rst_node": lambda token: token.doc[token.i : token.i + 40]._.rst_node,
}


def seconds(doc: Doc, step: Callable[[Token], object]) -> float:
    """Time one step from every token of a fresh copy, with the indexing."""
    doc, started = doc.copy(), process_time()
    for token in doc:
        step(token)
    return process_time() - started


def main(corpus: str) -> None:
    """Print the seconds of each step at 10,000 and at 100,000 words."""
    nlp, documents = spacy_rst.load(), read_documents(Path(corpus))
    docs = [nlp(long_text(documents, words)) for words in (10_000, 100_000)]
    for name, step in STEPS.items():
        print(f"{name:22}", *(f"{seconds(doc, step):6.2f} s" for doc in docs))


if __name__ == "__main__":
    main(sys.argv[1])
