"""Chooses half precision where the hardware makes it faster."""

import torch


def fast_precision(device: torch.device, *, training: bool, fits_float16: bool) -> torch.autocast:
    """Return the autocast context for this device.

    It uses bfloat16 where the hardware supports that, and otherwise single precision. A GPU
    predicts in float16 instead, if the encoder fits.

    fits_float16: whether the encoder's activations are known to stay far below 65,504. BERT's do,
        since it normalises after every sum. Those of ModernBERT come close to the limit.
    """
    if device.type == "cuda":
        if fits_float16 and not training:  # float16 is finer, but its gradients underflow
            return torch.autocast("cuda", torch.float16)
        if not torch.cuda.is_bf16_supported(including_emulation=False):
            return torch.autocast("cuda", enabled=False)
        return torch.autocast("cuda", torch.bfloat16)
    return torch.autocast("cpu", torch.bfloat16, torch.cpu._is_avx512_bf16_supported())
