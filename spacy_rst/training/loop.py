"""A training loop that reads spaCy's `[training]` section and, unlike `spacy train`, resumes."""

import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training import Example
from spacy.training.loop import (
    create_before_to_disk_callback,
    create_evaluation_callback,
    subdivide_batch,
)
from spacy.util import registry, resolve_dot_names
from thinc.api import fix_random_seed
from tqdm import tqdm

from ..errors import RstError
from ..evaluation.pipelines import figures_of
from .calibration import calibrate
from .checkpoints import Checkpoints, Progress
from .vector_cache import cached_vectors

Reader = Callable[[Language], Iterator[Example]]

VECTORS = "cached-vectors"  # a folder in the run's output


def train(
    nlp: Language,
    output: Path,
    *,
    prepare: Callable[[], object],
    reshapes: bool = False,
    vectors: Path | None = None,
) -> Path:
    """Train as `nlp.config` says, and return the folder of the pipeline that did best on dev.

    Each evaluation writes a checkpoint to `output`, and a run resumes from the last one that it
    finds there. The returned pipeline is calibrated on dev.

    prepare: gives the pipeline its first weights. It is skipped when a checkpoint has them.
    reshapes: call `prepare` on resuming too, because it changes the pipeline's shape or supplies
        its frozen components.
    vectors: the folder in which a frozen encoder's vectors are cached, which runs may share. By
        default they lie in `output` until the run ends.
    Raises RstError if a corpus is empty, or if `output` holds another run's checkpoints.
    """
    config, settings = nlp.config.interpolate(), training_settings(nlp)
    corpus, dev = resolve_dot_names(config, [settings["train_corpus"], settings["dev_corpus"]])
    for name, examples in (("train_corpus", corpus), ("dev_corpus", dev)):
        if next(iter(examples(nlp)), None) is None:
            raise RstError(f"The corpus {settings[name]} is empty. Check the config's [paths].")
    # A frozen component that `prepare` always supplies need not be in every checkpoint.
    checkpoints = Checkpoints(output, exclude=settings["frozen_components"] if reshapes else [])
    progress = checkpoints.last_progress(config)
    fix_random_seed(settings["seed"] or 0)
    if reshapes or not progress.step:
        prepare()
    if progress.step:
        checkpoints.restore(nlp, progress)
    evaluate = create_evaluation_callback(nlp, dev, settings["score_weights"])
    with nlp.select_pipes(disable=settings["frozen_components"]):
        log, close_log = settings["logger"](nlp, sys.stdout, sys.stderr)
    losses: dict[str, float] = {}

    def evaluate_and_save() -> None:
        score, scores = evaluate()
        progress.record(score, dict(losses))
        nlp.meta["performance"] = figures_of(scores)  # and not those of a starting model
        checkpoints.save(nlp, progress)
        with tqdm.external_write_mode():
            log({**progress.history[-1], "other_scores": scores})
        losses.clear()

    with cached_vectors(nlp, settings["frozen_components"], vectors or output / VECTORS):
        batches = _batches(nlp, corpus, settings, progress)
        for _ in train_steps(nlp, batches, settings, progress, losses):
            if progress.step % settings["eval_frequency"]:
                log(None)
            else:
                evaluate_and_save()
        if losses:
            evaluate_and_save()
        close_log()
        checkpoints.load_best(nlp, progress)
        calibrate(nlp, dev(nlp))
    shutil.rmtree(output / VECTORS, ignore_errors=True)
    return checkpoints.publish(create_before_to_disk_callback(settings["before_to_disk"])(nlp))


def training_settings(nlp: Language) -> dict[str, Any]:
    """Return the config's `[training]` section, with its optimizer, batcher and logger built."""
    return registry.resolve(nlp.config.interpolate()["training"], schema=ConfigSchemaTraining)


def train_steps(
    nlp: Language,
    batches: Iterable[list[Example]],
    settings: dict[str, Any],
    progress: Progress,
    losses: dict[str, float],
) -> Iterator[None]:
    """Update the pipeline on each batch, and yield after each step.

    Unlike spaCy's own loop, this can start at a later step. Each step is seeded by its number, so a
    resumed run ends with the same weights as one that was never stopped.

    settings: the result of `training_settings`.
    progress: where to start. It is advanced in place.
    losses: each component's loss is added here, under its name.
    """
    optimizer = settings["optimizer"]
    for _ in range(progress.step):
        optimizer.step_schedules()
    total = settings["max_steps"] or None
    for batch in tqdm(batches, initial=progress.step, total=total, unit="step", mininterval=5):
        fix_random_seed((settings["seed"] or 0) * 1_000_003 % 2**31 + progress.step)
        optimizer.step_schedules()
        if settings["before_update"]:
            settings["before_update"](nlp, {"step": progress.step, "epoch": progress.epoch})
        parts = list(subdivide_batch(batch, settings["accumulate_gradient"]))
        for part in parts:
            nlp.update(
                part,
                drop=settings["dropout"],
                sgd=optimizer if part is parts[-1] else False,  # type: ignore[arg-type]
                losses=losses,
                exclude=settings["frozen_components"],
                annotates=settings["annotating_components"],
            )
        progress.step += 1
        progress.batches_into_epoch += 1
        yield


def _batches(
    nlp: Language, corpus: Reader, settings: dict[str, Any], progress: Progress
) -> Iterator[list[Example]]:
    """Yield the batches after `progress`, until the steps, the epochs or the patience run out."""
    while not 0 < settings["max_epochs"] <= progress.epoch:
        fix_random_seed((settings["seed"] or 0) * 1_009 % 2**31 + progress.epoch)
        for batch in islice(settings["batcher"](corpus(nlp)), progress.batches_into_epoch, None):
            evaluated = progress.history[-1]["step"] if progress.history else 0
            if 0 < settings["max_steps"] <= progress.step:
                return
            if 0 < settings["patience"] <= evaluated - progress.best_step:
                return
            yield batch
        progress.epoch, progress.batches_into_epoch = progress.epoch + 1, 0
