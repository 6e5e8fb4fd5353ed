"""Changes a trained parser's labels, for fine-tuning on another treebank."""

from collections.abc import Sequence
from functools import reduce
from operator import or_

import torch
from torch import Tensor

from ...tree.inventory import GUM, Inventory
from .labels import Labels, LabelSets

NEW_LABEL_PENALTY = 1.0  # in logits


def closest_inventory(known: LabelSets, name: str, labels: Sequence[str]) -> str:
    """Return the name of the known inventory whose weights a new set of labels starts from.

    That is `name` itself if the labels only add to that inventory. Otherwise it is the inventory
    that shares the most labels, and `name` wins a tie.
    """
    if known.get(name) and set(known[name]) <= set(labels):
        return name
    return max(known, key=lambda other: (len(set(known[other]) & set(labels)), other == name))


def adopted_labels(
    old: Sequence[str], used: Sequence[str], headers: Sequence[Inventory]
) -> list[str]:
    """Return the sorted labels for a corpus: those that it uses, and those that it declares.

    A declared relation keeps its `old` labels. If it has none and is not used, it gets one label,
    NS or NN. If no file has a header and the corpus uses only GUM's relations, the `old` labels of
    all GUM's relations are kept.

    old: the labels that the parser has now.
    used: the labels of the corpus's trees.
    headers: the relations that each of its files declares.
    """
    declared = reduce(or_, headers, Inventory())
    allowed = declared if headers or not Labels(used).inventory <= GUM else GUM
    labels = {*used, *(label for label in old if Labels([label]).inventory <= allowed)}
    covered = Labels(labels).inventory
    labels.update(f"NS:{name}" for name in declared.satellite - covered.satellite)
    labels.update(f"NN:{name}" for name in declared.multinuclear - covered.multinuclear)
    return sorted(labels)


def describe_changes(old: Sequence[str], new: Sequence[str]) -> str:
    """Describe the added and the dropped labels for a warning, or return "" if there are none."""
    parts = {"added": set(new) - set(old), "dropped": set(old) - set(new)}
    return " ".join(
        f"Labels {kind} ({len(labels)}): {', '.join(sorted(labels))}."
        for kind, labels in parts.items()
        if labels
    )


def reorder_outputs(known: dict[str, Tensor], old: LabelSets, new: LabelSets) -> dict[str, Tensor]:
    """Return a network's weights with the relation layers rearranged for other labels.

    Each inventory of `new` takes its rows from its `closest_inventory` in `old`. A label that is
    there keeps its row. Any other gets the mean row of the kept labels of its nuclearity, with a
    lower bias, so that it is predicted only once it has been learnt.

    known: the state dict for the `old` labels. A relation layer has a weight of shape (labels,
        width) and a bias of shape (labels,).
    """
    keys = [(name, label) for name, labels in old.items() for label in labels]
    row_of = {key: row for row, key in enumerate(keys)}
    sources, penalties = [], []
    for name, labels in new.items():
        source = closest_inventory(old, name, labels)
        for label in labels:
            is_known = label in old[source]
            parents = [label] if is_known else _same_nuclearity(label, old[source], labels)
            sources.append([row_of[source, parent] for parent in parents])
            penalties.append(0.0 if is_known else NEW_LABEL_PENALTY)
    weights = dict(known)
    for name in [name for name in known if "relations" in name.split(".")]:
        weights[name] = torch.stack(
            [known[name][rows].sum(0) / max(1, len(rows)) for rows in sources]
        )
        if name.endswith("bias"):
            weights[name] -= known[name].new_tensor(penalties)
    return weights


def _same_nuclearity(label: str, old: Sequence[str], new: Sequence[str]) -> Sequence[str]:
    """Return the kept labels that have this label's nuclearity or, if none has, all the old."""
    return [other for other in old if other in new and other[:2] == label[:2]] or old
