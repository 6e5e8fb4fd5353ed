"""Count the nodes that `parse --min-score` leaves in a draft, and how many of them are right.

Usage: python benchmarks/min_score.py corpus/gum/dev.spacy [MODEL]

The model reads the plain text. Nodes are those of the binary tree, as in original Parseval.
"""

import sys
from collections import Counter

import spacy_rst
from spacy_rst.evaluation.parseval import constituents, non_space_extent
from spacy_rst.tree.node import UNATTACHED
from spacy_rst.tree.partial import without_doubts

THRESHOLDS = (0, 0.1, 0.2, 0.3, 0.5, 0.7)

if __name__ == "__main__":
    nlp, golds = spacy_rst.load(*sys.argv[2:3]), spacy_rst.read(sys.argv[1])
    counts = {threshold: Counter[str]() for threshold in THRESHOLDS}
    for gold, doc in zip(golds, nlp.pipe(gold.text for gold in golds), strict=True):
        right, extent = set(constituents(gold._.rst_tree)["parseval"]), non_space_extent(doc)
        spans = {node[:2] for node in right}
        for threshold, count in counts.items():
            nodes = constituents(without_doubts(doc._.rst_tree, threshold), extent)["parseval"]
            kept = [node for node in nodes if node.relation != UNATTACHED]
            count["stay"] += len(kept)
            count["span"] += sum(node[:2] in spans for node in kept)
            count["full"] += sum(node in right for node in kept)
    print("| `--min-score` | nodes that stay | of those, right span | wholly right |")
    print("|---|---|---|---|")
    for threshold, count in counts.items():
        stay = f"{count['stay']:,} ({count['stay'] / counts[0]['stay']:.0%})"
        span, full = (f"{count[key] / max(1, count['stay']):.0%}" for key in ("span", "full"))
        print(f"| {threshold} | {stay} | {span} | {full} |")
