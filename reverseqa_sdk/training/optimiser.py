"""AdamW with its work split over threads, and its state named for checkpoints."""

import math
from collections.abc import Sequence
from concurrent.futures import Executor
from typing import NamedTuple

import torch
from torch import Tensor, nn

Gradients = dict[str, Tensor]
MAX_GRADIENT_NORM = 1.0


class Schedule(NamedTuple):
    encoder_rate: float
    head_rate: float
    warmup_share: float
    decay_share: float
    threads: int


class Optimiser:
    def __init__(self, network: nn.Module, settings: Schedule, moments: dict[str, Tensor]) -> None:
        self.parameters = {name: p for name, p in network.named_parameters() if p.requires_grad}
        self._settings = settings
        by_size = sorted(self.parameters, key=lambda name: self.parameters[name].numel())
        shards = [by_size[start :: settings.threads] for start in range(settings.threads)]
        self._shards = [self._adamw(names) for names in shards if names]
        for shard in self._shards:
            for group in shard.param_groups:
                for key in ("step", "exp_avg", "exp_avg_sq") if moments else ():
                    [parameter] = group["params"]
                    moment = moments[f"{group['name']}.{key}"]
                    shard.state[parameter][key] = moment.to(parameter.device, copy=True)

    def _adamw(self, names: Sequence[str]) -> torch.optim.AdamW:
        groups = [{"params": [self.parameters[name]], "name": name} for name in names]
        return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)

    def moments(self) -> dict[str, Tensor]:
        return {
            f"{group['name']}.{key}": tensor
            for shard in self._shards
            for group in shard.param_groups
            for key, tensor in shard.state[group["params"][0]].items()
        }

    def step(self, gradients: Sequence[Gradients], progress: float, pool: Executor) -> None:
        """Apply the sum of the workers' gradients, `progress` of the way through the run."""
        settings = self._settings
        ramps = [(progress, settings.warmup_share), (1 - progress, settings.decay_share)]
        schedule = min([1.0, *(distance / share for distance, share in ramps if share)])

        def gather(shard: torch.optim.AdamW) -> float:
            squares = []
            for group in shard.param_groups:
                total, *others = (each[group["name"]] for each in gradients)
                total = total.contiguous()
                for other in others:
                    total = total.add_(other)
                group["params"][0].grad = total
                squares.append(total.view(-1) @ total.view(-1))
                encoding = group["name"].startswith(("layers.", "reply_layers."))
                group["lr"] = schedule * (settings.encoder_rate if encoding else settings.head_rate)
            return float(sum(squares))

        excess = math.sqrt(sum(pool.map(gather, self._shards))) / MAX_GRADIENT_NORM

        def update(shard: torch.optim.AdamW) -> None:
            if excess > 1:
                for group in shard.param_groups:
                    group["params"][0].grad.div_(excess)
            shard.step()
            shard.zero_grad()

        list(pool.map(update, self._shards))
