"""The entry points: default configs and registered names.

spaCy imports this at anyone's first `Language()`, so whatever is slow to import waits until a
function is called.
"""

from . import architectures, members, parser, scorers, taggers, udpipe

__all__ = ["architectures", "members", "parser", "scorers", "taggers", "udpipe"]
