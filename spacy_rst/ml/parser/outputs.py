"""Maps the parser network's relation outputs to labels.

Each inventory has outputs of its own, so two treebanks may use one name differently.
"""

from collections.abc import Iterator
from typing import Any

from thinc.api import Model

from ..head import shim_of
from .labels import DEFAULT, Labels, LabelSets
from .relabelling import reorder_outputs


class Outputs:
    """A view of the labels in a parser's `cfg`, which keeps its model in step with them."""

    def __init__(self, cfg: dict[str, Any], model: Model) -> None:
        self.cfg, self.model = cfg, model

    def __iter__(self) -> Iterator[tuple[str, Labels, slice]]:
        """Yield each inventory's name, its labels, and its columns of the relation logits."""
        start = 0
        for name, labels in self.sets.items():
            yield name, Labels(labels), slice(start, start := start + len(labels))

    @property
    def sets(self) -> LabelSets:
        """Each inventory's labels in the order of the outputs: the default first, then by name."""
        others = self.cfg.get("inventories", {})
        return {DEFAULT: self.cfg["labels"], **dict(sorted(others.items()))}

    def known(self, name: str | None) -> str:
        """Return the name if the parser has that inventory, or else the default's name."""
        return name if name and name in self.sets else DEFAULT

    def store(self, sets: LabelSets) -> None:
        """Write the labels to `cfg`, and set the model's output dimension. No weight changes."""
        others = {name: labels for name, labels in sets.items() if name != DEFAULT}
        self.cfg |= {"labels": sets[DEFAULT], "inventories": others}
        self.model.set_dim("nO", sum(map(len, sets.values())), force=True)

    def resize(self, sets: LabelSets) -> None:
        """Store the labels and rebuild a trained network for them, keeping each label's weights."""
        shim, old = shim_of(self.model), self.sets
        weights = shim.network.state_dict()
        self.store(sets)
        shim.create(**{**shim.cfg, "labels": self.model.get_dim("nO")})
        shim.network.load_state_dict(reorder_outputs(weights, old, self.sets))
