"""Measure how often a row of `relations` is right, from raw text.

A row is linked if the gold tree relates the same two head EDUs, and right if that relation is also
of the same class.

Usage: python benchmarks/relations.py corpus/gum/dev.spacy MODEL...
"""

import sys
from collections import defaultdict
from statistics import mean

from spacy.tokens import DocBin

import spacy_rst
from spacy_rst.extracts.relations import RelationRow
from spacy_rst.tree.inventory import GUM

REASONS = ("causal", "contingency", "purpose-goal", "adversative-concession")


def heads(row: RelationRow) -> tuple[int, int]:
    """Return the offsets at which a row's two head EDUs start."""
    return row.first_head_start, row.second_head_start


def groups(row: RelationRow) -> list[str]:
    """Return the names of the lines of the report that a row counts in."""
    place = "within a sentence" if row.same_sentence else "across sentences"
    subsets = {"all": True, "connective": row.connective, "reasons": row.name.startswith(REASONS)}
    return [f"{place}, {name}" for name, holds in subsets.items() if holds]


def main(corpus: str, *models: str) -> None:
    """Print the share of linked and of right rows, for each model and group."""
    for model in models:
        nlp, results = spacy_rst.load(model), defaultdict(list)
        for gold in DocBin().from_disk(corpus).get_docs(nlp.vocab):
            truth = {heads(row): GUM.class_of(row.name) for row in spacy_rst.relations(gold)}
            for row in spacy_rst.relations(nlp(gold.text)):
                is_right = truth.get(heads(row)) == GUM.class_of(row.name)
                for group in groups(row):
                    results[group].append((heads(row) in truth, is_right))
        for group, rows in sorted(results.items()):
            linked, right = map(mean, zip(*rows, strict=True))
            print(f"{model}, {group}: {len(rows)} rows, {linked:.0%} linked, {right:.0%} right")


if __name__ == "__main__":
    main(*sys.argv[1:])
