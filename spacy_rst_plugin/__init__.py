"""The entry points of spacy-rst: its factories and registered functions, with their defaults.

spaCy imports these modules at anyone's first `Language()`, also in programs that never use
spacy-rst. Importing `spacy_rst` would register its extensions there. So this package stands beside
it, and imports it only inside the functions.
"""

from . import architectures, components, members, scorers, training, udpipe

__all__ = ["architectures", "components", "members", "scorers", "training", "udpipe"]
