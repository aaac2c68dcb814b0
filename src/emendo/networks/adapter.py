"""A frozen linear layer with a low-rank adapter, fast to train on a CPU."""

import math
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn


def _quantise_rows(values: Tensor) -> tuple[Tensor, Tensor]:
    scale = values.abs().amax(dim=1, keepdim=True).clamp_min(1e-20) / 127
    return (values * scale.reciprocal()).round().to(torch.int8), scale


class _Int8Product(torch.autograd.Function):
    """`inputs @ weight.T` for a frozen weight, with int8 products forwards and backwards."""

    @staticmethod
    def forward(ctx: Any, inputs: Tensor, weight: Tensor, scale: Tensor, damping: Tensor) -> Tensor:
        ctx.save_for_backward(weight, scale, damping)
        rows, row_scale = _quantise_rows(inputs * damping)
        return torch._int_mm(rows, weight.t()) * row_scale * scale

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None, None]:
        weight, scale, damping = ctx.saved_tensors
        rows, row_scale = _quantise_rows(gradient * scale)
        return torch._int_mm(rows, weight) * row_scale * damping, None, None, None


class AdaptedLinear(nn.Module):
    """Computes `inputs @ (weight + up @ down).T + bias`. Rank 0 has no adapter."""

    def __init__(self, base: nn.Linear, rank: int) -> None:
        super().__init__()
        self.weight, self.bias = base.weight, base.bias
        self.rank = rank
        if rank:
            spread = 1 / math.sqrt(base.in_features)
            self.down = nn.Parameter(torch.randn(rank, base.in_features) * spread)
            self.up = nn.Parameter(torch.zeros(base.out_features, rank))
        self.quantised = False

    def quantise(self, input_range: Tensor) -> None:
        """Multiply by the frozen weight in int8 from now on.

        A few input channels are far larger than the rest, and would use up the 8 bits. As in
        SmoothQuant, they are damped and the weight makes up for it.
        """
        self.damping = input_range.clamp_min(input_range.median()).clamp_min(1e-6).rsqrt()
        self.int8_weight, scale = _quantise_rows(self.weight.detach() / self.damping)
        self.scale = scale.flatten()
        self.quantised = True

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.flatten(0, -2)
        if self.quantised:
            outputs: Tensor = _Int8Product.apply(rows, self.int8_weight, self.scale, self.damping)
            outputs = outputs if self.bias is None else outputs + self.bias
        else:
            outputs = nn.functional.linear(rows, self.weight, self.bias)
        if self.rank:
            outputs = outputs + rows @ self.down.t() @ self.up.t()
        return torch.unflatten(outputs, 0, inputs.shape[:-1])


def adapt(module: nn.Module, rank: int) -> None:
    """Freeze a module and give each of its linear layers an adapter."""
    module.requires_grad_(False)
    for parent in list(module.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear):
                setattr(parent, name, AdaptedLinear(child, rank))


@torch.no_grad()
def merge_adapters(module: nn.Module) -> None:
    """Add each adapter into its layer's weight, and take it away."""
    for layer in module.modules():
        if isinstance(layer, AdaptedLinear) and layer.rank:
            layer.weight += layer.up @ layer.down
            layer.rank = 0
            del layer.up, layer.down


def measure_inputs(
    network: nn.Module, loss: nn.Module, batches: Iterable[Any]
) -> dict[str, Tensor]:
    """The lowest and highest input in each channel of each linear layer, by weight name."""
    ranges: dict[str, Tensor] = {}
    names = {layer: f"{name}.weight" for name, layer in network.named_modules()}

    def record(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        if inputs[0].numel():
            seen = inputs[0].flatten(0, -2).float()
            seen = torch.cat([seen, ranges.get(names[layer], seen[:0])])
            ranges[names[layer]] = torch.stack([seen.amin(dim=0), seen.amax(dim=0)])

    hooks = [
        layer.register_forward_pre_hook(record)
        for layer in names
        if isinstance(layer, AdaptedLinear | nn.Linear)
    ]
    with torch.no_grad():
        for batch in batches:
            loss(batch)
    for hook in hooks:
        hook.remove()
    return ranges
