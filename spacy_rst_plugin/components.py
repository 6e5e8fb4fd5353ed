"""The factories of the four discourse components, and of the cleaner that follows them."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model

SHARED_DEFAULTS: dict[str, Any] = {
    "pretrained": "en_rst_small",  # the model to run, or null for a component to train
    "encoder": None,  # a folder with the pretrained model's encoder, in place of the hub
    "precise": False,  # the pretrained model's encoder runs in 32-bit floats
    "overwrite": False,  # replace the sentences, EDUs and connectives that a Doc has
    "paragraphs": "auto",  # what ends a paragraph
    "inventory": None,  # one of the treebanks that a multilingual model has learnt
}
LISTENER = {"@architectures": "spacy_rst.Listener.v1"}
TAGGER_DEFAULTS = {
    **SHARED_DEFAULTS,
    "model": {"@architectures": "spacy_rst.WordTagger.v1", "tok2vec": LISTENER},
    "members": {},  # with any, the component is a stack, and `model` is one more member or null
    "metalearners": None,
    "folds": 5,
}
PARSER_DEFAULTS = {
    **SHARED_DEFAULTS,
    "model": {"@architectures": "spacy_rst.PooledParser.v1", "tok2vec": LISTENER},
    "weighted_loss": False,
    "exploration": 1.5,
    "keep_tree": False,
    "scorer": {"@scorers": "spacy_rst.tree_scorer.v1"},
}
TREE_SCORE_WEIGHTS = {
    f"{variant}_{measure}": None
    for variant in ("parseval", "rst_parseval")
    for measure in ("span", "nuclearity", "relation", "full", "relation_class", "full_class")
} | {"parseval_span": 0.3, "parseval_nuclearity": 0.3, "parseval_full": 0.4}

# What the components may set. A ready-made one also fills in the earlier layers that a Doc lacks.
SENTENCES = ["token.is_sent_start", "doc.sents"]
EDUS = [*SENTENCES, "doc._.edus", "token._.edu", "token._.is_edu_start"]
CONNECTIVES = ["doc._.connectives", "token._.is_connective"]
TREE = ["doc._.rst_tree", "doc._.signals", "span._.rst_node", "token._.rst_relation"]


@Language.factory(
    "rst_parser",
    assigns=[*EDUS, *CONNECTIVES, *TREE],
    default_config=PARSER_DEFAULTS,
    default_score_weights=TREE_SCORE_WEIGHTS,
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
    """Make an `RstParser`, which runs the `pretrained` model or, without one, is yours to train.

    Raises RstError if both `pretrained` and a `model` other than the default are set.
    """
    from spacy_rst.pipeline.parser import RstParser

    if pretrained:
        _refuse_own_model(nlp, name, model, PARSER_DEFAULTS)
    return RstParser(
        nlp,
        model,
        name,
        weighted_loss=weighted_loss,
        exploration=exploration,
        keep_tree=keep_tree,
        pretrained=pretrained,
        encoder=encoder,
        precise=precise,
        overwrite=overwrite,
        paragraphs=paragraphs,
        inventory=inventory,
        scorer=scorer,
    )


def _register_tagger(factory: str, unit: str, assigns: list[str]) -> Callable[..., TrainablePipe]:
    """Register one tagger's factory, and return it.

    unit: the prefix of its scores, which also names its scorer.
    """

    @Language.factory(
        factory,
        assigns=assigns,
        default_config={**TAGGER_DEFAULTS, "scorer": {"@scorers": f"spacy_rst.{unit}_scorer.v1"}},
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
        """Make a `Tagger`, which runs the `pretrained` model or, without one, is yours to train.

        Raises RstError if `pretrained` is set together with `members` or a `model` other than the
        default, or if none of the three is set.
        """
        from spacy_rst.pipeline.tagger import Tagger

        if pretrained and model and not members:
            _refuse_own_model(nlp, name, model, TAGGER_DEFAULTS)
        return Tagger(
            nlp,
            model,
            name,
            factory=factory,
            members=members,
            metalearners=metalearners,
            folds=folds,
            pretrained=pretrained,
            encoder=encoder,
            precise=precise,
            overwrite=overwrite,
            paragraphs=paragraphs,
            inventory=inventory,
            scorer=scorer,
        )

    return make_tagger


make_ensemble_sentencer = _register_tagger("ensemble_sentencer", "sentence", SENTENCES)
make_edu_segmenter = _register_tagger("edu_segmenter", "edu", EDUS)
make_connective_tagger = _register_tagger("connective_tagger", "connective", CONNECTIVES)


@Language.factory("vector_cleaner")
def make_vector_cleaner(nlp: Language, name: str) -> Callable[[Doc], Doc]:
    """Make the component that removes the transformer's vectors from a Doc, and nothing else."""
    from spacy_rst.pipeline.cleaner import remove_vectors

    return remove_vectors


def _refuse_own_model(nlp: Language, name: str, model: Model, defaults: dict[str, Any]) -> None:
    """Raise RstError unless the model is the default one, since `pretrained` would replace it.

    A pipeline that was saved with such a setting still opens. Its meta lists the component already.
    """
    from spacy_rst.errors import RstError
    from spacy_rst.ml.head import architecture_of

    default = registry.resolve({"model": defaults["model"]})["model"]
    is_saved = name in nlp._meta.get("components", ())
    if architecture_of(model) != architecture_of(default) and not is_saved:
        raise RstError(
            f"{name!r} has a `model` setting, which its `pretrained` model would replace. To train "
            "that model, set `pretrained` to null. Otherwise leave `model` out."
        )
