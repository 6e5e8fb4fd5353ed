"""The factories of the two UDPipe components."""

from collections.abc import Callable

from spacy.language import Language
from spacy.tokens import Doc

DEFAULT_CONFIG = {"path": None, "overwrite": False}
TAGS = ["token.pos", "token.tag", "token.morph", "token.lemma"]


@Language.factory("udpipe_tagger", assigns=TAGS, default_config=DEFAULT_CONFIG)
def make_udpipe_tagger(
    nlp: Language, name: str, path: str | None, overwrite: bool
) -> Callable[[Doc], Doc]:
    """Make a `UDPipeTagger`. Without a `path`, it uses the language's downloaded model."""
    from spacy_rst.pipeline.udpipe import UDPipeTagger

    return UDPipeTagger(str(nlp.lang), path=path, overwrite=overwrite)


@Language.factory(
    "udpipe_parser",
    requires=["token.is_sent_start"],
    assigns=[*TAGS, "token.head", "token.dep"],
    default_config=DEFAULT_CONFIG,
)
def make_udpipe_parser(
    nlp: Language, name: str, path: str | None, overwrite: bool
) -> Callable[[Doc], Doc]:
    """Make a `UDPipeParser`. Without a `path`, it uses the language's downloaded model."""
    from spacy_rst.pipeline.udpipe import UDPipeParser

    return UDPipeParser(str(nlp.lang), path=path, overwrite=overwrite)
