"""Half precision, where the hardware makes it faster."""

import torch


def fast_precision(device: torch.device, *, training: bool) -> torch.autocast:
    if device.type == "cuda":
        # float16 is finer, but its gradients underflow.
        dtype = torch.bfloat16 if training else torch.float16
        has_bfloat = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.autocast("cuda", dtype, has_bfloat or not training)
    return torch.autocast("cpu", torch.bfloat16, torch.cpu._is_avx512_bf16_supported())
