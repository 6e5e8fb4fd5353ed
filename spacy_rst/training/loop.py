"""A training loop that reads spaCy's `[training]` section and, unlike `spacy train`, resumes."""

import hashlib
import json
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training import Example
from spacy.util import registry, resolve_dot_names
from thinc.api import Config, fix_random_seed
from tqdm import tqdm

from ..errors import RstError
from .checkpoints import Checkpoints, Progress

Corpus = Callable[[Language], Iterator[Example]]


def train(
    nlp: Language, output: Path, *, prepare: Callable[[], object], reshapes: bool = False
) -> Path:
    """Train as `nlp.config` says, and return the folder of the pipeline that did best on dev.

    `prepare` gives the pipeline its first weights; it is skipped when a checkpoint has them,
    unless it `reshapes` the pipeline to fit them.
    """
    config = nlp.config.interpolate()
    settings = registry.resolve(config["training"], schema=ConfigSchemaTraining)
    corpus, dev = resolve_dot_names(config, [settings["train_corpus"], settings["dev_corpus"]])
    for name, examples in (("train_corpus", corpus), ("dev_corpus", dev)):
        if next(iter(examples(nlp)), None) is None:
            raise RstError(f"The corpus {settings[name]} is empty. Check the config's [paths].")
    checkpoints = Checkpoints(output)
    progress = checkpoints.last_progress(_recipe(config))
    fix_random_seed(settings["seed"] or 0)
    if reshapes or not progress.step:
        prepare()
    if progress.step:
        checkpoints.restore(nlp, progress)
    optimizer = settings["optimizer"]
    for _ in range(progress.step):
        optimizer.step_schedules()
    losses: dict[str, float] = {}

    def review() -> None:
        _evaluate(nlp, dev, settings["score_weights"], progress, losses)
        checkpoints.save(nlp, progress)
        losses.clear()

    total = settings["max_steps"] or None
    batches = _batches(nlp, corpus, settings, progress)
    for batch in tqdm(batches, initial=progress.step, total=total, unit="step", mininterval=5):
        fix_random_seed((settings["seed"] or 0) * 1_000_003 % 2**31 + progress.step)
        optimizer.step_schedules()
        nlp.update(
            batch,
            drop=settings["dropout"],
            sgd=optimizer,
            losses=losses,
            exclude=settings["frozen_components"],
            annotates=settings["annotating_components"],
        )
        progress.step += 1
        progress.batches_into_epoch += 1
        if progress.step % settings["eval_frequency"] == 0:
            review()
    if losses:
        review()
    return checkpoints.publish_best(progress)


def _batches(
    nlp: Language, corpus: Corpus, settings: dict[str, Any], progress: Progress
) -> Iterator[list[Example]]:
    """From where `progress` stands, until the steps, the epochs or the patience run out."""
    while not 0 < settings["max_epochs"] <= progress.epoch:
        fix_random_seed((settings["seed"] or 0) * 1_009 % 2**31 + progress.epoch)
        for batch in islice(settings["batcher"](corpus(nlp)), progress.batches_into_epoch, None):
            reviewed = progress.history[-1]["step"] if progress.history else 0
            if 0 < settings["max_steps"] <= progress.step:
                return
            if 0 < settings["patience"] <= reviewed - progress.best_step:
                return
            yield batch
        progress.epoch, progress.batches_into_epoch = progress.epoch + 1, 0


def _evaluate(
    nlp: Language,
    dev: Corpus,
    weights: dict[str, float | None],
    progress: Progress,
    losses: dict[str, float],
) -> None:
    scores = nlp.evaluate(dev(nlp))
    weighted = {key: weight for key, weight in weights.items() if weight is not None}
    shown = {key: scores[key] for key in weighted if scores.get(key) is not None}
    score = sum(figure * weighted[key] for key, figure in shown.items())
    if score > progress.best_score:
        progress.best_step, progress.best_score = progress.step, score
    progress.history.append({"step": progress.step, "losses": dict(losses), **shown})
    figures = "  ".join(f"{key} {100 * figure:.1f}" for key, figure in shown.items())
    tqdm.write(f"step {progress.step}  {figures}")


def _recipe(config: Config) -> str:
    """A digest of the config, and of the corpora and starting model that its paths name."""
    paths = [Path(path) for path in config["paths"].values() if path]
    files = [file for path in paths for file in (path, *sorted(path.rglob("*"))) if file.is_file()]
    digest = hashlib.sha256(json.dumps(config, sort_keys=True).encode())
    for file in files:
        if file.suffix != ".md":  # a model's card may change
            digest.update(file.read_bytes())
    return digest.hexdigest()
