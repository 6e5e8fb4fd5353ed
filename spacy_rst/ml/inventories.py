"""Lets one network serve several treebanks, each with its own relations and segmentation.

Here an inventory is a treebank's whole annotation scheme, known by a name. A Doc holds the name of
the one that it is annotated in, and a Doc without a name is in the model's default one.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import torch
from spacy.tokens import Doc
from torch import Tensor, nn

from ..doc.annotations import INVENTORY
from ..errors import RstError

GUM_NAME = "gum"  # another name for the default inventory, if that has GUM's relations


class InventoryBias(nn.Module):
    """A treebank embedding: a learnt vector for each inventory, added to every token's vector."""

    def __init__(self, names: Sequence[str], width: int) -> None:
        super().__init__()
        self.names = list(names)
        self.shifts = nn.ParameterList([torch.zeros(width) for _ in names])

    def forward(self, doc: Doc, vectors: Tensor) -> Tensor:
        """Shift a Doc's vectors, of shape (tokens, width). The default inventory has no shift."""
        name = INVENTORY.get(doc)
        return vectors + self.shifts[self.names.index(name)] if name in self.names else vectors

    @torch.no_grad()
    def forget(self, names: Iterable[str]) -> None:
        """Make these inventories give the same vectors as the default one."""
        for name in set(names).intersection(self.names):
            self.shifts[self.names.index(name)].zero_()


def inventories_in(docs: Iterable[Doc]) -> list[str]:
    """Return the names of the inventories that these Docs are in, sorted, without the default."""
    return sorted({name for doc in docs if (name := INVENTORY.get(doc))})


def check_inventory(name: str | None, known: Sequence[str]) -> None:
    """Raise RstError if an inventory is named and is not one of the `known` ones."""
    if name is not None and name not in known:
        remedy = f"Choose from: {', '.join(known)}." if known else "Leave the setting out."
        raise RstError(f"This model has no inventory {name!r}. {remedy}")


@contextmanager
def using_inventory(name: str | None, docs: Sequence[Doc]) -> Iterator[None]:
    """Put the Docs in the named inventory, and restore their previous ones afterwards.

    A component's `inventory` setting thus holds for its own pass only. With no name, nothing
    changes.
    """
    before = [(doc, INVENTORY.get(doc)) for doc in docs if name]
    try:
        for doc, _ in before:
            INVENTORY.set(doc, name)
        yield
    finally:
        for doc, previous in before:
            INVENTORY.set(doc, previous)
