"""Setting up a training run from config files: from scratch, or from a trained pipeline."""

import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from spacy.language import DEFAULT_CONFIG, Language
from spacy.training import Example
from spacy.util import load_config, load_model_from_config, resolve_dot_names
from thinc.api import Config

from ..doc.annotations import INVENTORY_ALIAS
from ..errors import RstError
from ..pipeline.component import Component, trainable
from ..pipeline.loading import load
from ..pipeline.parser import RstParser
from ..pipeline.tagger import Tagger
from .checkpoints import Checkpoints
from .loop import train
from .vector_cache import encoder_names

RECIPE_SECTIONS = ("paths", "corpora", "training")


def merged_config(paths: Sequence[Path], overrides: dict[str, Any]) -> Config:
    """Merge config files over spaCy's default config, each over those before it.

    overrides: values by dotted name, such as "training.max_steps". They are applied last.
    Returns a config whose variables are resolved, except in `[corpora]`.
    """
    config = DEFAULT_CONFIG
    for path in paths:
        config = config.merge(load_config(path))
    raw = Config().from_str(
        config.to_str(interpolate=False), overrides=overrides, interpolate=False
    )
    # The corpora go on referring to [paths]. spaCy cannot build an optimizer that has a variable.
    return Config({**raw.interpolate(), "corpora": raw["corpora"]}, is_interpolated=False)


def train_from_scratch(config: Config, output: Path) -> Path:
    """Build and train the config's pipeline, and return the best model's folder in `output`."""
    nlp = load_model_from_config(config, auto_fill=True)
    _drop_heads_without_gold(nlp)
    return train(nlp, output, prepare=lambda: nlp.initialize(lambda: _gold(nlp)))


def train_new_heads(config: Config, model: Path, output: Path, vectors: Path | None) -> Path:
    """Train the config's heads from scratch, on the frozen encoder of the pipeline in `model`.

    vectors: the folder for the encoder's cached vectors, or None for a temporary one.
    Returns the best model's folder in `output`.
    """
    config["components"]["transformer"] = {"source": str(model)}
    nlp = load_model_from_config(config, auto_fill=True)
    frozen = _freeze_encoder(nlp)
    _drop_heads_without_gold(nlp)

    def initialize_heads() -> None:
        with nlp.select_pipes(disable=frozen):
            nlp.initialize(lambda: _gold(nlp))

    return train(nlp, output, prepare=initialize_heads, reshapes=True, vectors=vectors)


def _freeze_encoder(nlp: Language) -> list[str]:
    """Make the pipeline's config train the heads alone, and return the encoders' names.

    A head that the config has frozen stays so.
    Raises RstError if the pipeline has no encoder of ours.
    """
    if not (names := encoder_names(nlp)):
        raise RstError("This model has no spacy_rst.Encoder to freeze. Train all of it instead.")
    config = nlp.config
    frozen = list(dict.fromkeys([*names, *config["training"]["frozen_components"]]))
    config["training"] |= {"frozen_components": frozen, "annotating_components": names}
    config["corpora"]["train"]["vary"] = False  # or each variant of a text would be encoded too
    return names


def fine_tune(
    nlp: Language,
    config: Config,
    output: Path,
    *,
    frozen: bool = False,
    vectors: Path | None = None,
) -> Path:
    """Train a trained pipeline further, and return the best model's folder in `output`.

    The networks stay those of `nlp`, and the parser takes the corpus's relations as its labels.
    The connective tagger learns any senses that the corpus has.
    A resumed run takes them from its checkpoint, since an upgrade may have changed a bundled model.

    config: gives the paths, the corpora, the training settings and the parser's `exploration`.
    frozen: train only the heads, on the encoder's cached vectors.
    vectors: the folder for those vectors, or None for a temporary one.
    """
    if not frozen and (checkpoint := Checkpoints(output).last_pipeline()):
        nlp = load(checkpoint)
    recipe = {section: config[section] for section in RECIPE_SECTIONS}
    nlp.config = Config({**nlp.config, **recipe}, is_interpolated=False)
    if frozen:
        _freeze_encoder(nlp)
    else:
        _drop_heads_without_gold(nlp)
    _take_exploration(nlp, config.interpolate()["components"])

    def adopt_labels() -> None:
        for parser in trainable(nlp, RstParser).values():
            parser.adopt_labels(_gold(nlp))
        for tagger in trainable(nlp, Tagger).values():
            tagger.adopt_senses(_gold(nlp))
        examples = [e for e in _gold(nlp) if INVENTORY_ALIAS.get(e.reference)]
        for component in trainable(nlp, Component).values():
            component.adopt_aliases(examples)

    return train(nlp, output, prepare=adopt_labels, reshapes=True, vectors=vectors)


def _take_exploration(nlp: Language, components: dict[str, Any]) -> None:
    """Set the parser's `exploration` from the run's config, whose other components are ignored."""
    for name, parser in trainable(nlp, RstParser).items():
        if (rate := components.get(name, {}).get("exploration")) is not None:
            parser.exploration = nlp.get_pipe_config(name)["exploration"] = rate


def _gold(nlp: Language) -> Iterable[Example]:
    """Read `corpora.train`, which gives the labels even if the run learns from a silver corpus."""
    (corpus,) = resolve_dot_names(nlp.config.interpolate(), ["corpora.train"])
    return corpus(nlp)


def _drop_heads_without_gold(nlp: Language) -> None:
    """Remove, with a warning, each head that the corpus has no gold annotation for.

    Such a head would fall out of step with the encoder that it listens to.
    """
    heads = trainable(nlp, Component)
    lacking = [name for name, head in heads.items() if not any(map(head.has_gold, _gold(nlp)))]
    if len(lacking) < len(heads):  # with no gold at all, each head says what it lacks
        for name in lacking:
            warnings.warn(f"The corpus has no gold for {name}, so it is left out.", stacklevel=2)
            nlp.remove_pipe(name)
