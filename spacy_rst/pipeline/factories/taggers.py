"""The factories of `ensemble_sentencer`, `edu_segmenter` and `connective_tagger`."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from thinc.api import Model

from ...doc.blocks import check_paragraphs
from ...errors import RstError
from .architectures import LISTENER
from .shared import SHARED_DEFAULTS

DEFAULT_CONFIG = {
    **SHARED_DEFAULTS,
    "model": {"@architectures": "spacy_rst.WordTagger.v1", "tok2vec": LISTENER},
    "members": {},  # with any, the component is a stack, and `model` is one more member or null
    "metalearners": None,
    "folds": 5,
}


def _register(factory: str, *, unit: str, assigns: str) -> Callable[..., TrainablePipe]:
    """Register one tagger's factory, and return it.

    unit: the prefix of its scores, which also names its scorer.
    assigns: the attribute that it sets.
    """

    @Language.factory(
        factory,
        assigns=[assigns],
        default_config={**DEFAULT_CONFIG, "scorer": {"@scorers": f"spacy_rst.{unit}_scorer.v1"}},
        default_score_weights={f"{unit}_f": 1.0, f"{unit}_p": None, f"{unit}_r": None},
    )
    def make_tagger(
        nlp: Language,
        name: str,
        model: Model | None,
        members: dict[str, Any],
        metalearners: list[str] | None,
        folds: int,
        pretrained: str | None,
        encoder: str | None,
        precise: bool,
        overwrite: bool,
        paragraphs: str,
        inventory: str | None,
        scorer: Callable[..., dict[str, Any]] | None,
    ) -> TrainablePipe:
        """Make a stack if there are `members`, else a ready-made tagger or one to train.

        Raises RstError if both `members` and `pretrained` are set, or neither of them nor `model`.
        """
        check_paragraphs(paragraphs)
        shared: dict[str, Any] = {
            "overwrite": overwrite,
            "paragraphs": paragraphs,
            "inventory": inventory,
            "scorer": scorer,
        }
        if members:
            if pretrained:
                raise RstError(f"{name!r} has `members` to train, so set `pretrained` to null.")
            from ..stacked import StackedTagger

            shared |= {"members": members, "metalearners": metalearners, "folds": folds}
            return StackedTagger(nlp.vocab, model, name, factory=factory, **shared)
        if pretrained:
            from ..pretrained import Pretrained

            return Pretrained(
                nlp, name, factory, pretrained, encoder=encoder, precise=precise, **shared
            )
        if model is None:
            raise RstError(f"{name!r} needs a `model`, `members` or a `pretrained` model.")
        from ..tagger import Tagger
        from ..tasks import TASKS

        return Tagger(nlp.vocab, model, name, task=TASKS[factory], **shared)

    return make_tagger


make_ensemble_sentencer = _register(
    "ensemble_sentencer", unit="sentence", assigns="token.is_sent_start"
)
make_edu_segmenter = _register("edu_segmenter", unit="edu", assigns="doc._.edus")
make_connective_tagger = _register(
    "connective_tagger", unit="connective", assigns="doc._.connectives"
)
