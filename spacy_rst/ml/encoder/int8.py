"""Runs the encoder in int8 on a CPU, through CTranslate2. Only this file knows its model format.

CTranslate2 scales each token's activations separately, so no window affects another's vectors.
"""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy
import torch
from torch import Tensor

from ...doc.words import Indices
from .bert import head_width, position_offset

BATCH_VALUES = 512 * 768  # pieces times width; malloc maps larger buffers anew each time
QUANTISED_ROWS = 4096  # at once, so that a large vocabulary's matrix is never copied in floats


class Int8Backend:
    """The `EncoderBackend` for a model that `write_model` put in a folder.

    It reads the folder only once, so that may then be deleted.
    """

    def __init__(self, config: Mapping[str, Any], folder: Path) -> None:
        self.pieces = BATCH_VALUES // config["hidden_size"]
        self.encoder = _ctranslate2().Encoder(str(folder), intra_threads=torch.get_num_threads())

    def __call__(self, ids: Indices) -> Tensor:
        output = self.encoder.forward_batch(ids.tolist())
        return torch.from_numpy(numpy.array(output.last_hidden_state))


def write_model(config: Mapping[str, Any], weights: Mapping[str, Tensor], folder: Path) -> None:
    """Quantise the weights of a plain BERT, and write them to a folder as a CTranslate2 model."""
    spec = _spec(config, {name: weight.numpy() for name, weight in weights.items()})
    # We pass it ids. Only the validation needs a name for each, and they would be slow to load.
    spec.register_vocabulary(["0"] * config["vocab_size"])
    spec.validate()
    spec.register_vocabulary(["0"])
    spec.save(str(folder))


def _ctranslate2() -> Any:
    if torch.backends.cpu.get_cpu_capability() == "AVX512":
        os.environ.setdefault("CT2_FORCE_CPU_ISA", "AVX512")  # it uses that only if told to
    import ctranslate2

    return ctranslate2


def _set_quantised(spec: Any, matrix: numpy.ndarray) -> None:
    """Set a layer's weight to a matrix of shape (rows, columns), each row scaled to int8.

    CTranslate2's `optimize` does the same, but on a copy.
    """
    spec.weight = numpy.empty(matrix.shape, numpy.int8)
    spec.weight_scale = numpy.empty(len(matrix), numpy.float32)
    for start in range(0, len(matrix), QUANTISED_ROWS):
        rows = slice(start, start + QUANTISED_ROWS)
        largest = numpy.abs(matrix[rows]).max(axis=1)
        spec.weight_scale[rows] = scales = 127 / numpy.where(largest > 1e-30, largest, 127)
        spec.weight[rows] = numpy.rint(matrix[rows] * scales[:, None])


def _spec(config: Mapping[str, Any], weights: Mapping[str, numpy.ndarray]) -> Any:
    """Describe a BERT and its weights in CTranslate2's classes."""
    specs = _ctranslate2().specs

    def set_linear(spec: Any, *names: str) -> None:
        _set_quantised(spec, numpy.concatenate([weights[f"{name}.weight"] for name in names]))
        spec.bias = numpy.concatenate([weights[f"{name}.bias"] for name in names])

    def set_norm(spec: Any, name: str) -> None:
        spec.gamma, spec.beta = (weights[f"{name}.LayerNorm.{key}"] for key in ("weight", "bias"))

    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
        head_dim=head_width(config),
    )
    words, positions, types = (
        weights[f"embeddings.{kind}_embeddings.weight"]
        for kind in ("word", "position", "token_type")
    )
    encoder.scale_embeddings = False
    _set_quantised(encoder.embeddings[0], words)
    encoder.position_encodings.encodings = positions[position_offset(config) :] + types[0]
    set_norm(encoder.layernorm_embedding, "embeddings")
    for index, layer in enumerate(encoder.layer):
        name = f"encoder.layer.{index}"
        projections = (f"{name}.attention.self.{part}" for part in ("query", "key", "value"))
        set_linear(layer.self_attention.linear[0], *projections)
        set_linear(layer.self_attention.linear[1], f"{name}.attention.output.dense")
        set_norm(layer.self_attention.layer_norm, f"{name}.attention.output")
        set_linear(layer.ffn.linear_0, f"{name}.intermediate.dense")
        set_linear(layer.ffn.linear_1, f"{name}.output.dense")
        set_norm(layer.ffn.layer_norm, f"{name}.output")
    spec = specs.TransformerEncoderModelSpec(encoder)
    spec.config.unk_token = "0"
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    return spec
