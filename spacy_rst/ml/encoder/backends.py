"""Builds the backend that runs a BERT encoder on the CPU, faster than PyTorch does."""

import hashlib
import json
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from torch import Tensor

from . import disk_cache, int8
from .bert import Config
from .centring import centred_weights
from .network import EncoderBackend
from .updated_weights import UpdatedWeights

CACHE_FORMAT = 1  # raise it whenever the same weights would give different files


def build_backend(config: Config, weights: Mapping[str, Tensor], probe: Tensor) -> EncoderBackend:
    """Build a backend from the weights of a plain BERT, without the disk cache.

    probe: piece ids of shape (length,), as for `centred_weights`.
    """
    with TemporaryDirectory() as folder:
        int8.write_model(config, centred_weights(config, weights, probe), Path(folder))
        return int8.Int8Backend(config, Path(folder))


def cached_backend(config: Config, weights: UpdatedWeights, probe: Tensor) -> EncoderBackend:
    """Load a backend from the disk cache. The updates are merged only if it is not there yet."""
    key = _cache_key(config, weights, probe)
    return disk_cache.read_through_cache(
        key,
        lambda folder: int8.write_model(
            config, centred_weights(config, weights.merged(), probe), folder
        ),
        lambda folder: int8.Int8Backend(config, folder),
    )


def is_cached(config: Config, weights: UpdatedWeights, probe: Tensor) -> bool:
    """Tell whether `cached_backend` has stored a backend for these weights."""
    return disk_cache.has_entry(_cache_key(config, weights, probe))


def _cache_key(config: Config, weights: UpdatedWeights, probe: Tensor) -> str:
    versions = [CACHE_FORMAT, *map(version, ("spacy-rst", "torch", "ctranslate2"))]
    sources = json.dumps([versions, config, weights.digest(), probe.tolist()], sort_keys=True)
    return f"int8-{hashlib.sha256(sources.encode()).hexdigest()[:32]}"
