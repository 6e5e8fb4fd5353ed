"""The functions that setup.cfg's entry points name, with their default configs.

spaCy imports these modules at anyone's first `Language()`. So whatever is slow to import is
imported only when a function is called.
"""

from . import architectures, members, parser, scorers, taggers, udpipe

__all__ = ["architectures", "members", "parser", "scorers", "taggers", "udpipe"]
