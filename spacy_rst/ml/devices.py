"""Chooses the device that the networks run on, and moves thinc's arrays to it."""

from typing import Any

import torch
from thinc.api import get_torch_default_device

from ..errors import RstError


def current_device() -> torch.device:
    """Return thinc's current GPU, or else the CPU.

    With Apple's "mps" device thinc keeps its arrays on the CPU, so the networks stay there too.
    Raises RstError if spaCy uses a GPU and this build of torch has no CUDA.
    """
    device = get_torch_default_device()
    if device.type != "cuda":
        return torch.device("cpu")
    if not torch.cuda.is_available():
        raise RstError(
            "spaCy uses the GPU, but this build of torch cannot. Install a CUDA build of torch, or "
            "call spacy.require_cpu() before you load the model."
        )
    return device


def to_torch(array: Any, device: torch.device) -> torch.Tensor:
    """Return a NumPy or CuPy array as a tensor, with no copy if it is already on the device.

    thinc's `xp2torch` is not used, because it passes a capsule that older versions of torch reject.
    """
    return torch.from_dlpack(array).to(device)
