"""The extension attributes of Doc, Span and Token. Each is a view of the Doc's record."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from spacy.tokens import Doc, Span, Token

from ..errors import RstError
from . import blocks  # first, since JSON lists the layers in the order of their declaration

from . import annotations, copies, erst, headings, navigation, pages  # isort: skip
from . import formatting  # noqa: F401, since it only declares its layer  # isort: skip

# Each extension's class and name, its getter, and its setter if it can be set.
EXTENSIONS: list[tuple[Any, str, Callable[[Any], Any], Callable[[Any, Any], None] | None]] = [
    (Doc, "blocks", blocks.get_blocks, blocks.set_blocks),
    (Doc, "edus", annotations.get_edus, annotations.set_edus),
    (Doc, "rst_tree", annotations.get_tree, annotations.set_tree),
    (Doc, "connectives", annotations.get_connectives, annotations.set_connectives),
    (Doc, "signals", erst.get_signals, erst.set_signals),
    (Doc, "secondary_edges", erst.get_secondary_edges, erst.set_secondary_edges),
    (Span, "headings", headings.get_headings, None),
    (Span, "pages", pages.get_pages, None),
    (Span, "rst_node", navigation.get_node, None),
    (Token, "edu", navigation.get_edu, None),
    (Token, "is_edu_start", navigation.is_edu_start, None),
    (Token, "is_connective", navigation.is_connective, None),
    (Token, "rst_relation", navigation.get_relation, None),
]


@dataclass(frozen=True)
class _Getter:
    """An extension's getter, which refuses a copy that has lost its annotations."""

    get: Callable[[Any], Any]

    def __call__(self, owner: Doc | Span | Token) -> Any:
        copies.check_not_lost(owner.doc)
        return self.get(owner)


@dataclass(frozen=True)
class _ReadOnly:
    """The setter of an extension that follows from others. spaCy would ignore the value."""

    name: str

    def __call__(self, owner: Span | Token, value: object) -> None:
        raise RstError(
            f"`._.{self.name}` cannot be set. It follows from what the Doc holds, such as "
            "`._.edus`, `._.rst_tree`, `._.connectives` and `._.blocks`."
        )


def register_extensions() -> None:
    """Add spacy-rst's extensions. One whose name the program has taken is left out, with a warning.

    The package itself never reads an annotation through an extension, so it works all the same.
    """
    for owner, name, getter, setter in EXTENSIONS:
        taken = owner.get_extension(name)
        if taken is None or type(taken[2]).__module__ == __name__:
            setter = setter or _ReadOnly(name)
            owner.set_extension(name, getter=_Getter(getter), setter=setter, force=True)
        else:
            warnings.warn(
                f"{owner.__name__}._.{name} is already taken, so spacy-rst leaves it as it is and "
                "does not offer its own. To get that, give yours another name.",
                stacklevel=2,
            )
