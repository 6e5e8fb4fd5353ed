"""Train the paper's classifier for a moment, and time it beside the pooled one on gold EDUs.

Usage: python benchmarks/paper_cost.py corpus/gum/dev.spacy [MODEL...]
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from spacy.training import Example
from spacy.util import load_model_from_config

import spacy_rst
from spacy_rst.training.runs import merged_config

CONFIG = Path(__file__).parent.parent / "configs" / "paper" / "parser.cfg"


def cpu_seconds(work: Callable[[], object]) -> float:
    """Return the CPU time of one call."""
    started = time.process_time()
    work()
    return time.process_time() - started


def main(corpus: str, *models: str) -> None:
    """Print the times to learn from, and to parse, the corpus's shortest document."""
    doc = min(spacy_rst.read(corpus), key=lambda doc: len(doc._.edus))
    print(f"The shortest document: {len(doc)} tokens, {len(doc._.edus)} EDUs")
    paper = load_model_from_config(merged_config([CONFIG], {}), auto_fill=True)
    examples = [Example(doc.copy(), doc)]
    optimizer = paper.initialize(lambda: examples)
    seconds = cpu_seconds(lambda: paper.update(examples, sgd=optimizer))
    print(f"the paper's classifier learns from it in {seconds:.1f} s")
    print(f"the paper's classifier parses it in {cpu_seconds(lambda: paper(doc.copy())):.1f} s")
    for name in models or ["en_rst_small", "en_rst_base"]:
        nlp = spacy_rst.load(name)
        nlp("The first call prepares the encoder.")
        print(f"{name} parses it in {cpu_seconds(partial(nlp, doc.copy())):.2f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
