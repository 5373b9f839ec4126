"""Weights as safetensors bytes: without pickle, without loss, and in 8 bits where that is exact."""

import safetensors.torch
import torch
from torch import Tensor, nn

_SCALE = ":scale"
# Smaller tensors take no room worth saving.
_MIN_SIZE = 10_000


def dump_weights(module: nn.Module) -> bytes:
    tensors = {}
    for name, tensor in module.state_dict().items():
        tensors[name] = tensor = tensor.cpu().contiguous()
        if _is_large_matrix(tensor):
            steps, scale = _quantize(tensor)
            if torch.equal(steps * scale, tensor):
                tensors[name], tensors[name + _SCALE] = steps, scale
    return safetensors.torch.save(tensors)


def load_weights(module: nn.Module, data: bytes) -> None:
    tensors = safetensors.torch.load(data)
    for name in [name for name in tensors if name + _SCALE in tensors]:
        tensors[name] = tensors[name] * tensors.pop(name + _SCALE)
    module.load_state_dict(tensors, assign=True)


def round_weights(module: nn.Module) -> None:
    """Round each large matrix to 255 values a row, so that it is stored in a quarter the size."""
    for tensor in module.state_dict().values():
        if _is_large_matrix(tensor):
            steps, scale = _quantize(tensor)
            tensor.copy_(steps * scale)


def _is_large_matrix(tensor: Tensor) -> bool:
    return tensor.is_floating_point() and tensor.dim() == 2 and tensor.numel() >= _MIN_SIZE


def _quantize(matrix: Tensor) -> tuple[Tensor, Tensor]:
    # A scale of few digits makes steps * scale exact, so a rounded matrix gives that scale again.
    scale = (matrix.abs().amax(1, keepdim=True) / 127).clamp(min=1e-12).bfloat16().float()
    return (matrix / scale).round().clamp(-127, 127).to(torch.int8), scale
