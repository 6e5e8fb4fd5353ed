"""Chooses and builds what runs a BERT encoder on this CPU, faster than PyTorch does."""

import hashlib
import json
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from torch import Tensor

from . import disk_cache, int8, tiles
from .bert import Config
from .centring import centred_weights
from .network import Runner
from .updated_weights import UpdatedWeights

CACHE_FORMAT = 1  # raise it whenever the same weights would give different files


def build_runner(config: Config, weights: Mapping[str, Tensor], probe: Tensor) -> Runner:
    """Build a runner from the weights of a plain network. `probe` is as for `centred_weights`."""
    if tiles.has_tiles():
        return tiles.TileRunner(config, weights)
    with TemporaryDirectory() as folder:
        int8.write_model(config, centred_weights(config, weights, probe), Path(folder))
        return int8.Int8Runner(config, Path(folder))


def cached_runner(config: Config, weights: UpdatedWeights, probe: Tensor) -> Runner:
    """Load a runner from the disk cache. The updates are merged only if it is not there yet."""
    key = _cache_key(config, weights, probe)
    if tiles.has_tiles():
        return disk_cache.read_through_cache(
            key,
            lambda folder: tiles.write_weights(weights.merged(), folder),
            lambda folder: tiles.TileRunner(config, tiles.read_weights(folder)),
        )
    return disk_cache.read_through_cache(
        key,
        lambda folder: int8.write_model(
            config, centred_weights(config, weights.merged(), probe), folder
        ),
        lambda folder: int8.Int8Runner(config, folder),
    )


def is_cached(config: Config, weights: UpdatedWeights, probe: Tensor) -> bool:
    """Tell whether `cached_runner` has stored a runner for these weights."""
    return disk_cache.has_entry(_cache_key(config, weights, probe))


def _cache_key(config: Config, weights: UpdatedWeights, probe: Tensor) -> str:
    kind = "bfloat16" if tiles.has_tiles() else "int8"
    versions = [CACHE_FORMAT, *map(version, ("spacy-rst", "torch", "ctranslate2"))]
    sources = json.dumps([versions, config, weights.digest(), probe.tolist()], sort_keys=True)
    return f"{kind}-{hashlib.sha256(sources.encode()).hexdigest()[:32]}"
