"""Giving a trained parser other labels."""

from collections.abc import Sequence
from functools import reduce
from operator import or_

import torch
from torch import Tensor

from ...tree.inventory import GUM, Inventory
from .labels import Labels, LabelSets

HANDICAP = 1.0  # in logits


def likest(known: LabelSets, name: str, labels: Sequence[str]) -> str:
    """The inventory to start from: that of the name if it only grows, or the one most alike."""
    if known.get(name) and set(known[name]) <= set(labels):
        return name
    return max(known, key=lambda other: (len(set(known[other]) & set(labels)), other == name))


def adopted(old: Sequence[str], used: Sequence[str], headers: Sequence[Inventory]) -> list[str]:
    """The labels that a corpus uses, and those of every other relation that its files declare.

    Files with no header that use GUM's relations count as declaring the old ones among those.
    """
    declared = reduce(or_, headers, Inventory())
    allowed = declared if headers or not Labels(used).inventory <= GUM else GUM
    labels = {*used, *(label for label in old if Labels([label]).inventory <= allowed)}
    covered = Labels(labels).inventory
    labels.update(f"NS:{name}" for name in declared.satellite - covered.satellite)
    labels.update(f"NN:{name}" for name in declared.multinuclear - covered.multinuclear)
    return sorted(labels)


def changes(old: Sequence[str], new: Sequence[str]) -> str:
    parts = {"added": set(new) - set(old), "dropped": set(old) - set(new)}
    return " ".join(
        f"Labels {kind} ({len(labels)}): {', '.join(sorted(labels))}."
        for kind, labels in parts.items()
        if labels
    )


def reorder_outputs(known: dict[str, Tensor], old: LabelSets, new: LabelSets) -> dict[str, Tensor]:
    """The `known` weights for `new` labels.

    A label that is not in `old` starts below the mean of its rivals, so it wins only once learnt.
    """
    keys = [(name, label) for name, labels in old.items() for label in labels]
    row_of = {key: row for row, key in enumerate(keys)}
    sources, handicaps = [], []
    for name, labels in new.items():
        source = likest(old, name, labels)
        for label in labels:
            is_known = label in old[source]
            parents = [label] if is_known else _rivals(label, old[source], labels)
            sources.append([row_of[source, parent] for parent in parents])
            handicaps.append(0.0 if is_known else HANDICAP)
    weights = dict(known)
    for name in [name for name in known if "relations" in name.split(".")]:
        weights[name] = torch.stack([known[name][own].sum(0) / max(1, len(own)) for own in sources])
        if name.endswith("bias"):
            weights[name] -= known[name].new_tensor(handicaps)
    return weights


def _rivals(label: str, old: Sequence[str], new: Sequence[str]) -> Sequence[str]:
    """The kept labels of its nuclearity, if there are any."""
    return [other for other in old if other in new and other[:2] == label[:2]] or old
