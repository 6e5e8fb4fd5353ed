"""The encoder in bfloat16 on a CPU with matrix tiles (Intel's AMX), through oneDNN.

There it is faster than int8 and loses less. torch has no public call that keeps a weight in the
tiles' layout, so this uses the operators that its compiler emits.
"""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save
from torch import Tensor
from torch.nn.functional import layer_norm, scaled_dot_product_attention

from ..words import Indices
from .bert import position_offset

BATCH_PIECES = 512
WEIGHTS_FILE = "weights.safetensors"


def has_tiles() -> bool:
    cap = os.environ.get("ONEDNN_MAX_CPU_ISA", os.environ.get("DNNL_MAX_CPU_ISA", "ALL")).upper()
    is_allowed = cap in ("ALL", "DEFAULT") or "AMX" in cap
    return is_allowed and torch.backends.mkldnn.is_available() and torch.cpu._init_amx()


def write_weights(weights: Mapping[str, Tensor], folder: Path) -> None:
    """Write a plain BERT's weights to a folder, with its word vectors and layers in bfloat16."""
    halved = {
        name: weight.bfloat16()
        for name, weight in weights.items()
        if weight.dim() == 2 and name.startswith(("encoder.", "embeddings.word_"))
    }
    # safetensors' `save_file` reports a full disk with an error of its own, and not an OSError.
    (folder / WEIGHTS_FILE).write_bytes(save({**weights, **halved}))


def read_weights(folder: Path) -> dict[str, Tensor]:
    """Map the weights that `write_weights` wrote. Rows that no text needs are never read."""
    return load_file(folder / WEIGHTS_FILE)


class TileRunner:
    pieces = BATCH_PIECES
    mixes_documents = False  # a product's last digits depend on its size

    def __init__(self, config: Mapping[str, Any], weights: Mapping[str, Tensor]) -> None:
        def joined(part: str, *names: str) -> Tensor:
            return torch.cat([weights[f"{name}.{part}"].bfloat16() for name in names])

        def linear(*names: str) -> tuple[Tensor, Tensor]:
            packed = torch.ops.mkldnn._reorder_linear_weight(joined("weight", *names), self.pieces)
            return packed, joined("bias", *names)

        def norm(name: str) -> tuple[Tensor, Tensor]:
            return weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]

        self.heads, self.epsilon = config["num_attention_heads"], config["layer_norm_eps"]
        self.words, positions, types = (
            weights[f"embeddings.{kind}_embeddings.weight"]
            for kind in ("word", "position", "token_type")
        )
        self.positions = positions[position_offset(config) :] + types[0]
        self.norm = norm("embeddings")
        self.layers = [
            (
                linear(*(f"{name}.attention.self.{part}" for part in ("query", "key", "value"))),
                linear(f"{name}.attention.output.dense"),
                norm(f"{name}.attention.output"),
                linear(f"{name}.intermediate.dense"),
                linear(f"{name}.output.dense"),
                norm(f"{name}.output"),
            )
            for name in (f"encoder.layer.{index}" for index in range(config["num_hidden_layers"]))
        ]

    def __call__(self, ids: Indices) -> Tensor:
        apply = torch.ops.mkldnn._linear_pointwise
        states = self.words[torch.as_tensor(ids)] + self.positions[: ids.shape[1]]
        states = self._normed(states, self.norm).bfloat16()
        for project, mix, first_norm, widen, narrow, second_norm in self.layers:
            projected = apply(states, *project, "none", [], "").unflatten(2, (3, self.heads, -1))
            mixed = scaled_dot_product_attention(*projected.permute(2, 0, 3, 1, 4))
            mixed = mixed.transpose(1, 2).flatten(2)
            states = self._normed(apply.binary(mixed, states, *mix, "add"), first_norm)
            inner = apply(states, *widen, "gelu", [], "none")
            states = self._normed(apply.binary(inner, states, *narrow, "add"), second_norm)
        return states.float()

    def _normed(self, states: Tensor, norm: tuple[Tensor, Tensor]) -> Tensor:
        return layer_norm(states, states.shape[-1:], *norm, self.epsilon)
