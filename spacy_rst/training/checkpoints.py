"""Checkpoints that a kill cannot damage: each is a folder that appears whole, by a rename."""

import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language

from ..doc.versions import Versions
from ..errors import RstError
from ..ml.shim import pipeline_shims

VERSIONS = Versions("This checkpoint")


@dataclass
class Progress:
    recipe: str  # a digest of the config and the data
    step: int = 0
    epoch: int = 0
    batches_into_epoch: int = 0
    best_step: int = 0
    best_score: float = -1.0
    history: list[dict[str, Any]] = field(default_factory=list)  # the dev scores so far

    def note(self, score: float, losses: dict[str, float]) -> None:
        if score > self.best_score:
            self.best_step, self.best_score = self.step, score
        self.history.append(
            {"step": self.step, "epoch": self.epoch, "score": score, "losses": losses}
        )


class Checkpoints:
    """Keeps the last checkpoint and the best, without the components to `exclude`."""

    def __init__(self, output: Path, exclude: Sequence[str] = ()) -> None:
        self.output, self.exclude = output, list(exclude)
        self.folder = output / "checkpoints"

    def last_progress(self, recipe: str) -> Progress:
        steps = [int(path.name) for path in self.folder.glob("*") if path.name.isdigit()]
        if not steps:
            return Progress(recipe)
        stored = VERSIONS.upgraded(srsly.read_json(self._path(max(steps)) / "progress.json"))
        del stored["version"]
        if stored["recipe"] != recipe:
            raise RstError(
                f"{self.folder} holds a run with another config, other data or another starting "
                "model. Choose a new output folder, or delete this one to start afresh."
            )
        return Progress(**stored)

    def restore(self, nlp: Language, progress: Progress) -> None:
        path = self._path(progress.step)
        nlp.from_disk(path / "pipeline", exclude=self.exclude)
        for index, shim in enumerate(pipeline_shims(nlp)):
            shim.moments_from_bytes((path / f"moments-{index}.safetensors").read_bytes())

    def save(self, nlp: Language, progress: Progress) -> None:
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
        nlp.from_disk(self._path(progress.best_step) / "pipeline", exclude=self.exclude)

    def publish(self, nlp: Language) -> Path:
        draft, best = self._fresh_draft(), self.output / "model-best"
        nlp.to_disk(draft)
        shutil.rmtree(best, ignore_errors=True)
        return draft.rename(best)

    def _path(self, step: int) -> Path:
        return self.folder / str(step)

    def _fresh_draft(self) -> Path:
        draft = self.folder / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        return draft
