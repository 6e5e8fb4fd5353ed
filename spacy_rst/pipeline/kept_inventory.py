"""Choosing the relations with which the parser finishes a tree, so that it mixes no inventories."""

from collections.abc import Mapping

from spacy.tokens import Doc

from ..doc.annotations import RELATIONS
from ..errors import RstError
from ..formats.treebanks.inventory import used_relations
from ..formats.treebanks.units import UNLABELLED
from ..ml.inventories import GUM_NAME
from ..tree.inventory import GUM, Inventory
from ..tree.node import SPAN, UNATTACHED

MIN_SHARE = 0.5  # of the smaller of two inventories, which both must have
LISTED = 4  # how many relations a message names


def kept_inventory(doc: Doc, offered: Mapping[str, Inventory]) -> tuple[str, Inventory | None]:
    """Return the name of the model's inventory that fits a partial tree, and what to keep to.

    That is what the tree's file declares, or None if it has no header. An inventory fits if it
    shares half of the tree's relations or of its own, and likewise with the declared ones.

    offered: the inventories to choose from, by name. Of two that fit equally, the first is taken.
    Raises RstError if none fits.
    """
    used, declared = used_relations(doc), RELATIONS.get(doc)
    own = used | (declared or used)

    def shares(name: str) -> list[float]:
        known = _kinds(offered[name])
        sizes = ((each, min(len(each), len(known))) for each in map(_kinds, (used, own)))
        return [len(each & known) / size if size else 1 for each, size in sizes]

    name = max(offered, key=lambda name: sum(shares(name)))
    shared = _kinds(own) & _kinds(offered[name])
    # Two inventories may share "joint" or "same-unit" and nothing else.
    has_satellite = any(not is_nuclear for is_nuclear, _ in shared) or shared == _kinds(own)
    if min(shares(name)) < MIN_SHARE or not has_satellite:
        models = " or ".join(_described(inventory, name) for name, inventory in offered.items())
        raise RstError(
            f"the tree is in the inventory {_described(own)}, and the model would finish it in "
            f"{models}. One tree cannot mix two. Choose a model or an inventory with the tree's "
            "relations, train one with `spacy-rst train`, or let the parser replace the tree."
        )
    return name, declared and own


def _kinds(inventory: Inventory) -> set[tuple[bool, str]]:
    """Return each relation in lower case, after whether it is multinuclear."""
    kinds = {(False, name.lower()) for name in inventory.satellite}
    kinds |= {(True, name.lower()) for name in inventory.multinuclear}
    return {kind for kind in kinds if kind[1] not in (SPAN, UNATTACHED, UNLABELLED)}


def _described(inventory: Inventory, name: str = "") -> str:
    names = sorted(inventory.names)
    listed = ", ".join(names[:LISTED]) + ", …" * (len(names) > LISTED)
    name = name or GUM_NAME.upper() * (inventory <= GUM)
    return f"{name} ({listed})".lstrip()
