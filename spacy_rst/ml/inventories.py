"""One network for several treebanks, each with its own relations and segmentation."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import torch
from spacy.tokens import Doc
from torch import Tensor, nn

from ..doc.annotations import INVENTORY
from ..errors import RstError

GUM_NAME = "gum"  # names the default inventory, where that is GUM's


class InventoryBias(nn.Module):
    """Tells a head which treebank is meant, by a learnt shift of the token vectors."""

    def __init__(self, names: Sequence[str], width: int) -> None:
        super().__init__()
        self.names = list(names)
        self.shifts = nn.ParameterList([torch.zeros(width) for _ in names])

    def forward(self, doc: Doc, vectors: Tensor) -> Tensor:
        name = INVENTORY.get(doc)
        return vectors + self.shifts[self.names.index(name)] if name in self.names else vectors


def inventories_in(docs: Iterable[Doc]) -> list[str]:
    return sorted({name for doc in docs if (name := INVENTORY.get(doc))})


def check_inventory(name: str | None, known: Sequence[str]) -> None:
    if name is not None and name not in known:
        remedy = f"Choose from: {', '.join(known)}." if known else "Leave the setting out."
        raise RstError(f"This model has no inventory {name!r}. {remedy}")


@contextmanager
def using_inventory(name: str | None, docs: Sequence[Doc]) -> Iterator[None]:
    """A component's setting holds for its own pass, and does not stay on the Docs."""
    before = [(doc, INVENTORY.get(doc)) for doc in docs if name]
    try:
        for doc, _ in before:
            INVENTORY.set(doc, name)
        yield
    finally:
        for doc, own in before:
            INVENTORY.set(doc, own)
