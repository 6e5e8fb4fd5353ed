"""A treebank's relations, and the classes that they form."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from ..errors import RstError
from .node import SPAN, UNATTACHED
from .rstdt import is_rstdt, rstdt_class

# They qualify a relation and name no class, as in e-elaboration and evaluation-n.
QUALIFIERS = re.compile(r"^(e|(non-?)?volitional)-|(-[ns])?(-e)?$")


@dataclass(frozen=True)
class Inventory:
    satellite: frozenset[str] = frozenset()
    multinuclear: frozenset[str] = frozenset()

    @classmethod
    def of(cls, satellite: Iterable[str], multinuclear: Iterable[str] = ()) -> "Inventory":
        return cls(frozenset(satellite), frozenset(multinuclear))

    @classmethod
    def from_lists(cls, lists: Mapping[str, list[str]]) -> "Inventory":
        for names in (lists["satellite"], lists["multinuclear"]):
            if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
                raise RstError('"relations" must hold two lists of names.')
        return cls.of(lists["satellite"], lists["multinuclear"])

    def to_lists(self) -> dict[str, list[str]]:
        return {"satellite": sorted(self.satellite), "multinuclear": sorted(self.multinuclear)}

    def __or__(self, other: "Inventory") -> "Inventory":
        return Inventory(self.satellite | other.satellite, self.multinuclear | other.multinuclear)

    def __le__(self, other: "Inventory") -> bool:
        return self | other == other

    @cached_property
    def names(self) -> frozenset[str]:
        """In lower case, and without the labels that stand for no relation."""
        return frozenset(map(str.lower, self.satellite | self.multinuclear)) - {SPAN, UNATTACHED}

    @cached_property
    def scheme(self) -> str:
        """How its relations form classes: "rstdt" or "prefix"."""
        return "rstdt" if self.names and all(map(is_rstdt, self.names)) else "prefix"

    def class_of(self, relation: str, scheme: str | None = None) -> str:
        """A name's first part is a class if it is one of GUM's, or if another name shares it."""
        if (scheme or self.scheme) == "rstdt":
            return rstdt_class(relation.lower())
        bare = _bare(relation.lower())
        prefix = bare.split("-")[0]
        is_class = self._prefixes[prefix] > 1 or prefix in GUM._prefixes
        return prefix if is_class and bare != "same-unit" else bare

    @cached_property
    def _prefixes(self) -> Counter[str]:
        return Counter(name.split("-")[0] for name in set(map(_bare, self.names)))


def _bare(relation: str) -> str:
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
