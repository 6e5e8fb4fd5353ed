"""Telling whether a checkpoint belongs to the run that is about to start.

A run's recipe is its config, with the contents of the corpora and of the starting model that the
config's `[paths]` name. A checkpoint holds the config, and a digest of the whole recipe.
"""

import hashlib
import json
from pathlib import Path
from typing import Any

from spacy.util import load_model_from_config
from thinc.api import Config

from ..pipeline.cleaner import upgrade_cleaner
from ..pipeline.loading import MODELS, bundled_names, locate

# Two kinds of change, beside the config's sections.
FILES = "files"  # the contents of what `[paths]` names
BUNDLED_MODEL = "starting model"


def start_path(model: str, *, frozen: bool) -> str:
    """Return the value of `paths.start_from` for a run that starts from a model.

    A bundled model is given by name, so its files are not in the recipe's digest, and the run
    resumes after an upgrade has replaced them. With `frozen`, the checkpoints lack the encoder and
    need those very files, so the model is given by its path, as any other is.
    """
    return model if model in bundled_names() and not frozen else str(locate(model))


def bundled_start(config: Config) -> str | None:
    """Return the name of the bundled model that a run starts from, if it starts from one."""
    start = Path(config["paths"].get("start_from") or "")
    is_bundled = start.name in bundled_names() and start.parent.name in ("", MODELS.name)
    return start.name if is_bundled else None


def recipe_digest(config: Config, paths: dict[str, str | None]) -> str:
    """Return a digest of an interpolated config, and of the files at or below its `paths`.

    Stored checkpoints hold this digest, so the way that it is computed must never change.
    """
    roots = [Path(path) for path in paths.values() if path]
    files = [file for root in roots for file in (root, *sorted(root.rglob("*"))) if file.is_file()]
    digest = hashlib.sha256(json.dumps(config, sort_keys=True).encode())
    for file in files:
        if file.suffix != ".md":  # a model's card may change
            digest.update(file.read_bytes())
    return digest.hexdigest()


def recipe_changes(old: Config, old_digest: str, new: Config) -> set[str]:
    """Return the names of the config sections in which two runs differ, and other changes.

    It is no change that files have moved, or that a later version of spaCy or spacy-rst has added
    a setting, as long as that setting has its default value.

    old, new: the interpolated configs of the earlier run and of this one.
    old_digest: the earlier run's `recipe_digest`.
    """
    after = _comparable(new)
    try:
        before = _comparable(old)
    except ValueError:  # it names a factory, function or setting that is not registered now
        return set(after)
    changes = {name for name in before | after if before.get(name) != after.get(name)}
    if recipe_digest(old, {key: new["paths"].get(key) for key in old["paths"]}) != old_digest:
        changes.add(FILES)
    if bundled_start(old) != bundled_start(new):
        changes.add(BUNDLED_MODEL)
    return changes


def _comparable(config: Config) -> dict[str, Any]:
    """Return the config with today's defaults filled in, and each path replaced by its key."""
    variables = {path: f"${{paths.{key}}}" for key, path in config["paths"].items() if path}

    def without_paths(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: without_paths(inner) for key, inner in value.items()}
        return variables.get(value, value) if isinstance(value, str) else value

    upgrade_cleaner(nlp := load_model_from_config(config, auto_fill=True))
    return without_paths(nlp.config.interpolate())
