"""The relation inventory of a treebank, and the coarse classes that its relations form."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from ..errors import RstError
from .node import SPAN, UNATTACHED
from .rstdt import is_rstdt, rstdt_class

# Affixes that qualify a relation without naming its class, as in e-elaboration and evaluation-n.
QUALIFIERS = re.compile(r"^(e|(non-?)?volitional)-|(-[ns])?(-e)?$")


@dataclass(frozen=True)
class Inventory:
    """The relation names that a treebank or a model uses.

    `a | b` is the union of two inventories, and `a <= b` tells whether `b` has all that `a` has.

    satellite: the relations that attach a satellite to its nucleus.
    multinuclear: the relations that join several nuclei. A name can be in both sets.
    """

    satellite: frozenset[str] = frozenset()
    multinuclear: frozenset[str] = frozenset()

    @classmethod
    def of(cls, satellite: Iterable[str], multinuclear: Iterable[str] = ()) -> "Inventory":
        """Make an inventory from any iterables of names."""
        return cls(frozenset(satellite), frozenset(multinuclear))

    @classmethod
    def from_lists(cls, lists: Mapping[str, list[str]]) -> "Inventory":
        """Read the stored form. Raises RstError unless it holds two lists of strings."""
        for names in (lists["satellite"], lists["multinuclear"]):
            if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
                raise RstError('"relations" must hold two lists of names.')
        return cls.of(lists["satellite"], lists["multinuclear"])

    def to_lists(self) -> dict[str, list[str]]:
        """Return the stored form, which has a sorted list for each kind of relation."""
        return {"satellite": sorted(self.satellite), "multinuclear": sorted(self.multinuclear)}

    def __or__(self, other: "Inventory") -> "Inventory":
        return Inventory(self.satellite | other.satellite, self.multinuclear | other.multinuclear)

    def __le__(self, other: "Inventory") -> bool:
        return self | other == other

    @cached_property
    def names(self) -> frozenset[str]:
        """All names in lower case, except "span" and "unattached", which are not relations."""
        return frozenset(map(str.lower, self.satellite | self.multinuclear)) - {SPAN, UNATTACHED}

    @cached_property
    def scheme(self) -> str:
        """How the relations form classes: "rstdt" if RST-DT has them all, or else "prefix"."""
        return "rstdt" if self.names and all(map(is_rstdt, self.names)) else "prefix"

    def class_of(self, relation: str, scheme: str | None = None) -> str:
        """Return the coarse class of a relation, such as "causal" for "causal-result".

        In the "rstdt" scheme, this is one of RST-DT's 18 classes. In the "prefix" scheme, it is the
        name's first part if that is a class of GUM or another name in the inventory shares it. Any
        other name is its own class, less qualifiers such as "-e".

        scheme: the scheme to use in place of the inventory's own.
        """
        if (scheme or self.scheme) == "rstdt":
            return rstdt_class(relation.lower())
        name = _unqualified(relation.lower())
        prefix = name.split("-")[0]
        is_class = self._prefixes[prefix] > 1 or prefix in GUM._prefixes
        return prefix if is_class and name != "same-unit" else name

    @cached_property
    def _prefixes(self) -> Counter[str]:
        return Counter(name.split("-")[0] for name in set(map(_unqualified, self.names)))


def _unqualified(relation: str) -> str:
    return QUALIFIERS.sub("", relation) or relation


_GUM_SATELLITE = """
    adversative-antithesis adversative-concession attribution-negative attribution-positive
    causal-cause causal-result context-background context-circumstance contingency-condition
    elaboration-additional elaboration-attribute evaluation-comment explanation-evidence
    explanation-justify explanation-motivation mode-manner mode-means organization-heading
    organization-phatic organization-preparation purpose-attribute purpose-goal
    restatement-partial topic-question topic-solutionhood
"""
_GUM_MULTINUCLEAR = """
    adversative-contrast joint-disjunction joint-list joint-other joint-sequence
    restatement-repetition same-unit
"""
GUM = Inventory.of(_GUM_SATELLITE.split(), _GUM_MULTINUCLEAR.split())
