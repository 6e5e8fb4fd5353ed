"""The factory of the `rst_parser` component."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from thinc.api import Model

from ...doc.blocks import check_paragraphs
from ...evaluation.parseval import MEASURES, VARIANTS
from .architectures import LISTENER
from .shared import SHARED_DEFAULTS

DEFAULT_CONFIG = {
    **SHARED_DEFAULTS,
    "model": {"@architectures": "spacy_rst.PooledParser.v1", "tok2vec": LISTENER},
    "weighted_loss": False,
    "exploration": 1.5,
    "keep_tree": False,
    "scorer": {"@scorers": "spacy_rst.tree_scorer.v1"},
}
SCORE_WEIGHTS: dict[str, float | None] = {
    **{f"{variant}_{measure}": None for variant in VARIANTS for measure in MEASURES},
    **{"parseval_span": 0.3, "parseval_nuclearity": 0.3, "parseval_full": 0.4},
}


@Language.factory(
    "rst_parser",
    assigns=["doc._.rst_tree"],
    default_config=DEFAULT_CONFIG,
    default_score_weights=SCORE_WEIGHTS,
)
def make_rst_parser(
    nlp: Language,
    name: str,
    model: Model,
    pretrained: str | None,
    encoder: str | None,
    precise: bool,
    weighted_loss: bool,
    exploration: float,
    keep_tree: bool,
    overwrite: bool,
    paragraphs: str,
    inventory: str | None,
    scorer: Callable[..., dict[str, Any]] | None,
) -> TrainablePipe:
    """Make a ready-made parser or, if `pretrained` is None, one to train.

    `model`, `weighted_loss` and `exploration` apply only to a parser to train: see `RstParser`.
    `encoder`, `precise` and `overwrite` apply only to a ready-made one: see `SHARED_DEFAULTS`.
    """
    check_paragraphs(paragraphs)
    shared: dict[str, Any] = {"paragraphs": paragraphs, "inventory": inventory}
    shared |= {"keep_tree": keep_tree, "scorer": scorer}
    if pretrained:
        from ..pretrained import Pretrained

        shared |= {"encoder": encoder, "precise": precise, "overwrite": overwrite}
        return Pretrained(nlp, name, "rst_parser", pretrained, **shared)
    from ..parser import RstParser

    return RstParser(
        nlp.vocab, model, name, weighted_loss=weighted_loss, exploration=exploration, **shared
    )
