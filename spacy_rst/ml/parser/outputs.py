"""Which of a parser's outputs stands for which label.

Each inventory has outputs of its own, so treebanks may use one name differently.
"""

from collections.abc import Iterator
from typing import Any

from thinc.api import Model

from ..head import shim_of
from .labels import DEFAULT, Labels, LabelSets
from .relabelling import reorder_outputs


class Outputs:
    """A view of a parser's stored settings, which keeps its model in step with them."""

    def __init__(self, cfg: dict[str, Any], model: Model) -> None:
        self.cfg, self.model = cfg, model

    def __iter__(self) -> Iterator[tuple[str, Labels, slice]]:
        start = 0
        for name, labels in self.sets.items():
            yield name, Labels(labels), slice(start, start := start + len(labels))

    @property
    def sets(self) -> LabelSets:
        others = self.cfg.get("inventories", {})
        return {DEFAULT: self.cfg["labels"], **dict(sorted(others.items()))}

    def known(self, name: str | None) -> str:
        """That inventory if there is one, or else the default."""
        return name if name and name in self.sets else DEFAULT

    def store(self, sets: LabelSets) -> None:
        others = {name: labels for name, labels in sets.items() if name != DEFAULT}
        self.cfg |= {"labels": sets[DEFAULT], "inventories": others}
        self.model.set_dim("nO", sum(map(len, sets.values())), force=True)

    def resize(self, sets: LabelSets) -> None:
        """Store them in a trained model, which keeps what it knows of each label."""
        shim, old = shim_of(self.model), self.sets
        known = shim.network.state_dict()
        self.store(sets)
        shim.create(**{**shim.cfg, "labels": self.model.get_dim("nO")})
        shim.network.load_state_dict(reorder_outputs(known, old, self.sets))
