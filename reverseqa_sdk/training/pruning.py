"""Remove the feed-forward units that matter least, and teach the smaller network to make up."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple, cast

import attrs
import torch
from torch import Tensor, nn
from torch.nn import functional

from reverseqa_sdk.decoding import decode, possible_shapes
from reverseqa_sdk.networks.encoder import Layer
from reverseqa_sdk.networks.fusion import Scores
from reverseqa_sdk.networks.ucinet import UCINet
from reverseqa_sdk.rows import Row
from reverseqa_sdk.text.features import ContextInputs, TurnInputs
from reverseqa_sdk.training.batches import Block

Batch = Sequence[tuple[ContextInputs, TurnInputs]]

STRIDE = 32  # units go in groups that fill the vector registers
_GRADIENT_EVERY = 3  # a backward pass is dear, and its statistics settle sooner
_TEMPERATURE = 2.0
_STATE_WEIGHT = 5.0


class _Cut(NamedTuple):
    harm: float
    kept: Tensor
    contract: Tensor  # the kept units' output weights, then the bias


def prune(network: UCINet, batches: Sequence[Batch], units: int) -> UCINet:
    """A copy with a mean of `units` feed-forward units a layer, taken from where they cost least.

    This is Optimal Brain Surgeon: the kept units are refitted to stand in for the lost ones.
    """
    layers = cast(list[Layer], list(network.layers))
    inputs, effects = _statistics(network, layers, batches)
    with torch.no_grad():
        series = [_cuts(*each) for each in zip(layers, inputs, effects, strict=True)]
        current, following = ([next(cuts) for cuts in series] for _ in range(2))
        while sum(len(cut.kept) for cut in current) > units * len(layers):
            depth = min(range(len(layers)), key=lambda depth: following[depth].harm)
            current[depth] = following[depth]
            following[depth] = next(series[depth], current[depth]._replace(harm=torch.inf))
    weights = network.state_dict()
    for depth, cut in enumerate(current):
        for name in (f"layers.{depth}.expand.weight", f"layers.{depth}.expand.bias"):
            weights[name] = weights[name][cut.kept]
        weights[f"layers.{depth}.contract.weight"] = cut.contract[:, :-1]
        weights[f"layers.{depth}.contract.bias"] = cut.contract[:, -1]
    sizes = tuple(len(cut.kept) for cut in current)
    pruned = UCINet(
        attrs.evolve(network.architecture, feed_forward=sizes), len(network.embeddings.words)
    )
    pruned.load_state_dict(weights)
    return pruned


def _statistics(
    network: UCINet, layers: Sequence[Layer], batches: Sequence[Batch]
) -> tuple[list[Tensor], list[Tensor]]:
    """For each layer, the Gram matrices of its units and of its output's effect on the logits."""
    inputs = [torch.zeros((layer.contract.in_features + 1,) * 2) for layer in layers]
    effects = [torch.zeros((layer.contract.out_features,) * 2) for layer in layers]

    def add(gram: Tensor, vectors: Tensor) -> None:
        gram.addmm_(vectors.T, vectors)

    def record(depth: int, _: nn.Module, given: Any, output: Tensor) -> None:
        add(inputs[depth], functional.pad(given[0].detach(), (0, 1), value=1.0))
        if output.requires_grad:
            output.register_hook(partial(add, effects[depth]))

    hooks = [
        layer.contract.register_forward_hook(partial(record, depth))
        for depth, layer in enumerate(layers)
    ]
    source = network.embeddings.norm.bias.requires_grad_(True)  # reaches the frozen layers too
    for index, batch in enumerate(batches):
        with torch.set_grad_enabled(index % _GRADIENT_EVERY == 0):
            logits = [each for scores in network.run(batch) for each in _choices(scores)]
            probe = sum((each.log_softmax(-1) * _centred_noise(each)).sum() for each in logits)
            if torch.is_grad_enabled():
                torch.autograd.grad(cast(Tensor, probe), source)
    source.requires_grad_(False)
    for hook in hooks:
        hook.remove()
    return inputs, effects


def _centred_noise(logits: Tensor) -> Tensor:
    noise = torch.randn_like(logits)
    return noise - noise.mean(-1, keepdim=True)


def _cuts(layer: Layer, inputs: Tensor, effects: Tensor) -> Iterator[_Cut]:
    """The layer as it is, and then with `STRIDE` fewer units each time."""
    weights = torch.cat([layer.contract.weight, layer.contract.bias.unsqueeze(1)], 1)
    damping = 1e-3 * inputs.diag().mean() * torch.eye(len(inputs))
    inverse = torch.linalg.inv((inputs + damping).double()).float()
    kept, harm = torch.arange(layer.contract.in_features), 0.0
    while True:
        yield _Cut(harm, kept, weights)
        if len(kept) < 2 * STRIDE:
            return
        harms = ((weights * (effects @ weights)).sum(0) / inverse.diag())[:-1]
        order = harms.argsort()
        gone, left = order[:STRIDE], order[STRIDE:].sort().values
        stay = torch.cat([left, torch.tensor([len(kept)])])
        stand_ins = torch.linalg.solve(inverse[gone][:, gone], inverse[gone][:, stay])
        weights = weights[:, stay] - weights[:, gone] @ stand_ins
        inverse = inverse[stay][:, stay] - inverse[stay][:, gone] @ stand_ins
        kept, harm = kept[left], float(harms[gone].sum())


def _choices(scores: Scores) -> list[Tensor]:
    count = scores.labels.shape[1]
    return [scores.shapes[:, : possible_shapes(count)], *[scores.labels] * (count > 1)]


def imitation_loss(
    original: UCINet,
    batch: Batch,
    blocks: Sequence[Block],
    outputs: Sequence[Scores],
    states: Sequence[Tensor],
) -> Tensor:
    """How far a network's scores and each layer's `states` are from the original's."""
    wanted_states: list[Tensor] = []
    with torch.no_grad():
        wanted = original.run(batch, trace=wanted_states)
    distances = [functional.mse_loss(*pair) for pair in zip(states, wanted_states, strict=True)]
    loss = _STATE_WEIGHT * torch.stack(distances).mean() * sum(len(each.shapes) for each in outputs)
    for ours, theirs, block in zip(outputs, wanted, blocks, strict=True):
        kept = _worth_imitating(theirs, block.rows)
        for given, target in zip(_choices(ours), _choices(theirs), strict=True):
            options = min(given[0].numel() // given.shape[-1], 4)
            given, target = (
                (each[kept] / _TEMPERATURE).log_softmax(-1) for each in (given, target)
            )
            divergence = functional.kl_div(given, target, reduction="sum", log_target=True)
            loss = loss + _TEMPERATURE**2 * divergence / options
    return loss


def _worth_imitating(scores: Scores, rows: Sequence[Row]) -> Tensor:
    """Not the choices that the original misreads. Yes/no labels are noisier, so all those stay."""
    readings = map(decode, scores.labels.cpu().numpy(), scores.shapes.cpu().numpy())
    pairs = zip(rows, readings, strict=True)
    kept = [not row.options or reading.labels == row.labels for row, reading in pairs]
    return torch.tensor(kept, device=scores.labels.device)
