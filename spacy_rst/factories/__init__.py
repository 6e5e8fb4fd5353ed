"""The entry points: default configs and registered names.

spaCy imports this at anyone's first `Language()`, so whatever is slow to import waits until a
function is called.
"""

from . import architectures, parser, taggers, training

__all__ = ["architectures", "parser", "taggers", "training"]
