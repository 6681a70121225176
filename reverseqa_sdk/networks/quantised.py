"""int8 weights: making them for export, and reading them back."""

import torch
from torch import Tensor, nn

# Seven bits: on a CPU without VNNI, pairs of products are summed in 16 bits, and full-range
# weights would saturate them.
LARGEST_WEIGHT = 63
SMALLEST_MATRIX = 10_000  # smaller ones cost little, and stay exact
_NEAR_THE_GRID = 0.23  # weights that were never int8 lie a quarter of a step off, on average


def quantise_rows(matrix: Tensor, largest: int) -> tuple[Tensor, Tensor]:
    """Round each row to integers of at most `largest`. Returns them and the rows' scales."""
    scales = matrix.abs().amax(-1, keepdim=True).clamp(min=1e-8) / largest
    levels = matrix / scales
    if (levels - levels.round()).abs().mean() < _NEAR_THE_GRID:
        # Fine-tuning moves int8 weights by less than a step, and the nearest level would undo it.
        noise = torch.rand(levels.shape, generator=torch.Generator().manual_seed(0))
        levels = (levels + noise - 0.5).clamp(-largest, largest)
    return levels.round().to(torch.int8), scales


class QuantisedLinear(nn.Module):
    """Stands in for a Linear during export, as ONNX Runtime's fused int8 product."""

    levels: Tensor
    level_scales: Tensor

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        levels, scales = quantise_rows(linear.weight.detach(), LARGEST_WEIGHT)
        self.register_buffer("levels", levels.T.contiguous())
        self.register_buffer("level_scales", scales.squeeze(1))
        self.bias = linear.bias

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.onnx.ops.symbolic(
            "com.microsoft::DynamicQuantizeMatMul",
            (inputs, self.levels, self.level_scales, None, self.bias),
            dtype=inputs.dtype,
            shape=(*inputs.shape[:-1], self.levels.shape[1]),
            version=1,
        )


def quantise_linears(module: nn.Module) -> None:
    for parent in list(module.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear) and child.weight.numel() >= SMALLEST_MATRIX:
                setattr(parent, name, QuantisedLinear(child))


def dequantise(weights: dict[str, Tensor]) -> dict[str, Tensor]:
    """Turn the state of a quantised network into that of the float one."""
    weights = dict(weights)
    for name in [name.removesuffix("levels") for name in weights if name.endswith(".levels")]:
        levels, scales = weights.pop(name + "levels"), weights.pop(name + "level_scales")
        weights[name + "weight"] = (levels * scales).T
    return weights
