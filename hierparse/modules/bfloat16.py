"""Training in bfloat16, for the layers that take most of its time. Weights stay in float32."""

import functools
import os
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

# oneDNN compiles a bfloat16 kernel for each shape, and by default keeps too few of them.
_KERNELS_KEPT = 8192


class MayUseBfloat16(nn.Module):
    """A layer that takes and gives float32, whatever it computes in."""

    trains_in_bfloat16 = parses_in_bfloat16 = False

    def uses_bfloat16(self, device: torch.device) -> bool:
        """Never on a device that would have to emulate it."""
        if not (self.trains_in_bfloat16 if self.training else self.parses_in_bfloat16):
            return False
        if device.type == "cuda":
            return _gpu_has_bfloat16(device)
        return device.type == "cpu" and processor_has_bfloat16()

    def computed(self, function: Callable[..., Any], *inputs: Tensor) -> Any:
        device = inputs[0].device
        if not self.uses_bfloat16(device):
            return function(*inputs)
        with torch.autocast(device.type, torch.bfloat16):
            outputs = function(*inputs)
        return outputs.float() if torch.is_tensor(outputs) else tuple(t.float() for t in outputs)


def train_in_bfloat16(model: nn.Module) -> None:
    if processor_has_bfloat16():
        os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", str(_KERNELS_KEPT))
    for layer in model.modules():
        if isinstance(layer, MayUseBfloat16):
            layer.trains_in_bfloat16 = True


def processor_has_bfloat16() -> bool:
    is_supported = getattr(torch.cpu, "_is_avx512_bf16_supported", None)  # since torch 2.5
    return is_supported is not None and is_supported()


@functools.cache
def _gpu_has_bfloat16(device: torch.device) -> bool:
    return torch.cuda.get_device_capability(device) >= (8, 0)
