"""A training run's checkpoints, from which it resumes.

A checkpoint is a folder, named after its step, with the pipeline, the optimizer's state and the
run's progress. It appears whole, by a rename, so a kill cannot leave half of one.
"""

import shutil
import warnings
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, cast

import srsly
from spacy.language import Language
from spacy.util import load_config
from thinc.api import Config

from ..doc.versions import Stored, Versions
from ..errors import RstError
from ..ml.shim import pipeline_shims
from ..pipeline.component import trainable
from ..pipeline.parser import RstParser
from .recipes import BUNDLED_MODEL, FILES, bundled_start, recipe_changes, recipe_digest


def _mark_origin(stored: Stored) -> Stored:
    """Upgrade version 1, by noting whether 0.1.0 or a pre-release wrote the checkpoint.

    A pre-release stored no overall "score" in the history.
    """
    return stored | {"origin": "0.1.0" if "score" in stored["history"][-1] else "prerelease"}


VERSIONS = Versions("This checkpoint", upgrades=(_mark_origin,))


@dataclass
class Progress:
    """How far a run has come, and at which step it did best on dev."""

    recipe: str  # see `recipes.recipe_digest`
    step: int = 0
    epoch: int = 0
    batches_into_epoch: int = 0
    best_step: int = 0
    best_score: float = -1.0
    history: list[dict[str, Any]] = field(default_factory=list)  # the dev scores so far

    def record(self, score: float, losses: dict[str, float]) -> None:
        """Add the dev score at the current step to the history, with the losses since the last."""
        if score > self.best_score:
            self.best_step, self.best_score = self.step, score
        self.history.append(
            {"step": self.step, "epoch": self.epoch, "score": score, "losses": losses}
        )


class Checkpoints:
    """The last checkpoint and the best one, in `output/checkpoints`.

    exclude: the names of components that are neither saved nor restored.
    """

    def __init__(self, output: Path, exclude: Sequence[str] = ()) -> None:
        self.output, self.exclude = output, list(exclude)
        self.folder = output / "checkpoints"

    def last_progress(self, config: Config) -> Progress:
        """Return the progress at the last checkpoint, or at step 0 if there is none.

        config: the interpolated config of the run that is about to start.
        Raises RstError if the checkpoint is from another recipe, or has a newer format.
        """
        recipe = recipe_digest(config, config["paths"])
        if not (pipeline := self.last_pipeline()):
            return Progress(recipe)
        stored = VERSIONS.upgraded(srsly.read_json(pipeline.with_name("progress.json")))
        del stored["version"]
        origin = stored.pop("origin", None)
        if stored["recipe"] != recipe:
            old = load_config(pipeline / "config.cfg", interpolate=True)
            if changes := recipe_changes(old, stored["recipe"], config):
                self._refuse_or_warn(changes, config, origin)
        return replace(Progress(**stored), recipe=recipe)

    def last_pipeline(self) -> Path | None:
        """Return the folder of the last checkpoint's pipeline, or None if there is none."""
        steps = [int(path.name) for path in self.folder.glob("*") if path.name.isdigit()]
        return self._path(max(steps)) / "pipeline" if steps else None

    def restore(self, nlp: Language, progress: Progress) -> None:
        """Load the weights and the optimizer's state that were saved at `progress.step`."""
        path = self._path(progress.step)
        self._load_pipeline(nlp, progress.step)
        for index, shim in enumerate(pipeline_shims(nlp)):
            shim.moments_from_bytes((path / f"moments-{index}.safetensors").read_bytes())

    def save(self, nlp: Language, progress: Progress) -> None:
        """Write a checkpoint at `progress.step`, and delete the others except the best."""
        draft = self._fresh_draft()
        nlp.to_disk(draft / "pipeline", exclude=self.exclude)
        for index, shim in enumerate(pipeline_shims(nlp)):
            (draft / f"moments-{index}.safetensors").write_bytes(shim.moments_to_bytes())
        srsly.write_json(draft / "progress.json", VERSIONS.stamped(asdict(progress)))
        draft.rename(self._path(progress.step))
        for path in self.folder.iterdir():
            if path.name.isdigit() and int(path.name) not in (progress.step, progress.best_step):
                shutil.rmtree(path)

    def load_best(self, nlp: Language, progress: Progress) -> None:
        """Load the weights that were saved at `progress.best_step`."""
        self._load_pipeline(nlp, progress.best_step)

    def publish(self, nlp: Language) -> Path:
        """Write the pipeline to `output/model-best`, and return that folder."""
        draft, best = self._fresh_draft(), self.output / "model-best"
        nlp.to_disk(draft)
        shutil.rmtree(best, ignore_errors=True)
        return draft.rename(best)

    def _refuse_or_warn(self, changes: set[str], config: Config, origin: str | None) -> None:
        """Raise RstError for a changed recipe, or only warn if upgrading spacy-rst may explain it.

        That is so only for a checkpoint of version 1. Its one digest covers both the corpus and the
        starting model, and a bundled model may have been retrained since. A pre-release also
        shipped other training settings.

        changes: the result of `recipe_changes`.
        origin: the release that wrote a checkpoint of version 1, or None for a later version.
        """
        excused = set()
        if origin == "prerelease":
            excused = changes - {"nlp", "components", FILES, BUNDLED_MODEL}
        if origin and bundled_start(config):
            excused.add(FILES)
        if changes - excused:
            raise RstError(
                f"{self.folder} holds a run with another config, other data or another starting "
                "model. Choose a new output folder, or delete this one to start afresh."
            )
        warnings.warn(
            f"{self.folder} holds a run of an earlier spacy-rst, which differs in: "
            f"{', '.join(sorted(changes))}. Training goes on from its weights. Delete the folder "
            "to start afresh.",
            stacklevel=2,
        )

    def _load_pipeline(self, nlp: Language, step: int) -> None:
        """Load all but the stored config, whose paths and settings may be out of date."""
        for name, parser in trainable(nlp, RstParser).items():
            # The stored labels win. thinc would refuse another number of them than is set.
            if name not in self.exclude:
                parser.model.set_dim("nO", cast(int, None), force=True)
        nlp.from_disk(self._path(step) / "pipeline", exclude=[*self.exclude, "config"])

    def _path(self, step: int) -> Path:
        return self.folder / str(step)

    def _fresh_draft(self) -> Path:
        draft = self.folder / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        return draft
