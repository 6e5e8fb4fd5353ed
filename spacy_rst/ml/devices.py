"""Where the networks run, and how thinc's arrays get there."""

from typing import Any

import torch
from thinc.api import get_torch_default_device

from ..errors import RstError


def current_device() -> torch.device:
    """thinc's. With Apple's "mps" it keeps its arrays on the CPU, so the networks stay there."""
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
    """With no copy. thinc's own `xp2torch` passes a capsule that older torches reject."""
    return torch.from_dlpack(array).to(device)
