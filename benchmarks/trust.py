"""Measure how far a model's nodes can be trusted: its calibration, and its relation classes.

    python benchmarks/trust.py en_rst_small corpus/gum/test.spacy

A node is right for a class if its span and class are. It is within a sentence if the gold sentences
say so.
"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy

import spacy_rst
from spacy_rst.doc.annotations import INVENTORY
from spacy_rst.evaluation.parseval import Tally, constituents, non_space_extent
from spacy_rst.evaluation.pipelines import dev_examples
from spacy_rst.training.calibration import correct_nodes
from spacy_rst.tree.inventory import Inventory


def calibration_error(scores: numpy.ndarray, is_right: numpy.ndarray) -> float:
    """Return the expected calibration error, over ten bins of equal width."""
    bins = numpy.minimum((scores * 10).astype(int), 9)
    return abs(numpy.bincount(bins, scores - is_right)).sum() / len(scores)


def main(model: str, corpus: str) -> None:
    """Print each inventory's calibration error, and a table of scores by relation class."""
    nlp = spacy_rst.load(model)
    pairs = ((example.predicted, example.reference) for example in dev_examples(nlp, Path(corpus)))
    judged: dict[str | None, list[tuple[float, bool]]] = defaultdict(list)
    tallies: dict[tuple[str, bool], Tally] = defaultdict(Tally)
    for doc, gold in nlp.pipe(pairs, as_tuples=True):
        nodes = zip(doc._.rst_tree.walk(), correct_nodes(doc, gold), strict=True)
        judged[INVENTORY.get(doc)] += [
            (node.score, right) for node, right in nodes if node.children
        ]
        starts = numpy.array([start for start, _ in map(non_space_extent(gold), gold.sents)])
        sides: list[dict] = [defaultdict(set), defaultdict(set)]
        for side, source in zip(sides, (doc, gold), strict=True):
            for start, end, _, relation in constituents(source._.rst_tree)["parseval"]:
                name = Inventory().class_of(relation)
                across = any((start < starts) & (starts < end))
                for key in ("all", name) if INVENTORY.get(doc) is None else ():
                    side[key, across].add((start, end, name))
        for key in {*sides[0], *sides[1]}:
            tallies[key].add(sides[0][key], sides[1][key])
    for inventory, outcomes in judged.items():
        error = calibration_error(*numpy.array(outcomes).T)
        print(f"Calibration error, {inventory or 'default'} inventory: {100 * error:.1f}")
    print("\n| class | within: P | R | gold | across: P | R | gold |\n" + "|---" * 7 + "|")
    for name in sorted({name for name, _ in tallies}, key=lambda name: (name == "all", name)):
        cells = [name]
        for tally in (tallies[name, False], tallies[name, True]):
            precision = f"{100 * tally.precision:.0f}" if tally.predicted else ""
            cells += [precision, f"{100 * tally.recall:.0f}" if tally.gold else "", str(tally.gold)]
        print(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
