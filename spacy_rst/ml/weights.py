"""Stores named weights as safetensors bytes, exactly or in int8. Nothing is pickled."""

from collections.abc import Mapping

import safetensors.torch
import torch
from torch import Tensor

SCALE = ":scale"
SMALLEST_COMPACTED = 20_000  # smaller matrices cost little and are often the sensitive ones


def pack(weights: Mapping[str, Tensor], *, compact: bool = False) -> bytes:
    """Serialise named tensors of any shape.

    compact: store each large matrix in int8 with a scale for each row, at a quarter of the size.
    """
    stored = {}
    for name, weight in weights.items():
        weight = weight.detach().cpu().contiguous()
        if compact and weight.dim() > 1 and weight.numel() >= SMALLEST_COMPACTED:
            stored[name], stored[name + SCALE] = _quantize(weight)
        else:
            stored[name] = weight.clone()  # safetensors refuses tensors that share memory
    return safetensors.torch.save(stored)


def unpack(data: bytes) -> dict[str, Tensor]:
    """Return the tensors that `pack` stored, with compact matrices as 32-bit floats again."""
    stored = safetensors.torch.load(data)
    return {
        name: weight.float().mul_(stored[name + SCALE]) if name + SCALE in stored else weight
        for name, weight in stored.items()
        if not name.endswith(SCALE)
    }


def _quantize(weight: Tensor) -> tuple[Tensor, Tensor]:
    """Return a matrix of shape (rows, columns) in int8, and its scales, of shape (rows, 1)."""
    largest = weight.abs().amax(dim=tuple(range(1, weight.dim())), keepdim=True)
    # A scale of few bits makes every product exact, so packing again changes nothing.
    scale = (largest / 127).clamp(min=1e-12).bfloat16().float()
    return (weight / scale).round().clamp(-127, 127).to(torch.int8), scale
