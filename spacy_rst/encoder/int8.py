"""The encoder in int8 on a CPU, through CTranslate2. Only this file knows its model format.

It scales each token's activations on their own, so no window affects another's vectors.
"""

import os
from collections.abc import Mapping
from tempfile import TemporaryDirectory
from typing import Any

import numpy
import torch
from torch import Tensor

from ..words import Indices
from .bert import POSITION_OFFSETS

BATCH_VALUES = 512 * 768  # pieces times width; malloc maps larger buffers anew each time


class Int8Runner:
    mixes_documents = True

    def __init__(self, config: Mapping[str, Any], weights: Mapping[str, Tensor]) -> None:
        self.pieces = BATCH_VALUES // config["hidden_size"]
        if torch.backends.cpu.get_cpu_capability() == "AVX512":
            self.pieces //= 2  # its products are so fast that the cache is the limit
            os.environ.setdefault("CT2_FORCE_CPU_ISA", "AVX512")  # it uses that only if told to
        import ctranslate2

        spec = _spec(config, {name: weight.numpy() for name, weight in weights.items()})
        spec.validate()
        spec.optimize(quantization="int8")
        with TemporaryDirectory() as folder:
            spec.save(folder)
            self.encoder = ctranslate2.Encoder(folder, intra_threads=torch.get_num_threads())

    def __call__(self, ids: Indices) -> Tensor:
        output = self.encoder.forward_batch(ids.tolist())
        return torch.from_numpy(numpy.array(output.last_hidden_state))


def _spec(config: Mapping[str, Any], weights: Mapping[str, numpy.ndarray]) -> Any:
    from ctranslate2 import specs

    def set_linear(spec: Any, *names: str) -> None:
        spec.weight = numpy.concatenate([weights[f"{name}.weight"] for name in names])
        spec.bias = numpy.concatenate([weights[f"{name}.bias"] for name in names])

    def set_norm(spec: Any, name: str) -> None:
        spec.gamma, spec.beta = (weights[f"{name}.LayerNorm.{key}"] for key in ("weight", "bias"))

    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
    )
    words, positions, types = (
        weights[f"embeddings.{kind}_embeddings.weight"]
        for kind in ("word", "position", "token_type")
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = words.copy()  # it is quantised in place
    offset = POSITION_OFFSETS[config["model_type"]]
    encoder.position_encodings.encodings = positions[offset:] + types[0]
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
    spec.register_vocabulary([str(index) for index in range(len(words))])  # we pass it ids
    spec.config.unk_token = "0"
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    return spec
