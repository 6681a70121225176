"""Train UCINet: seeded, and resumable from the run folder's checkpoint."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import attrs
import torch
from tqdm import tqdm

from reverseqa_sdk.networks.ucinet import UCINet
from reverseqa_sdk.runtime.torch_backend import load_network, to_tensors
from reverseqa_sdk.text.tokenizer import Tokenizer
from reverseqa_sdk.training.batches import Block, featurise, plan_steps, share_out
from reverseqa_sdk.training.checkpoints import (
    CHECKPOINT,
    Checkpoint,
    load_checkpoint,
    other_settings,
    save_checkpoint,
)
from reverseqa_sdk.training.losses import classification_loss, triplet_loss
from reverseqa_sdk.training.optimiser import Gradients, Optimiser, Schedule
from reverseqa_sdk.training.pruning import Batch, imitation_loss, prune
from reverseqa_sdk.training.settings import Settings

_PRUNING_STEPS = 45


def train(settings: Settings, run: Path, device: str = "cpu", stop_at: int | None = None) -> None:
    """Train to the end, or to step `stop_at`. A run folder with a checkpoint goes on from it."""
    torch.manual_seed(settings.seed)
    # Each thread works on its own questions. That scales better than threads inside each
    # operation, and does not stall when something else takes a core.
    torch.set_num_threads(1)
    if (run / CHECKPOINT).exists():
        start = load_checkpoint(run)
        if start.settings != settings:
            raise other_settings(run)
    else:
        start = Checkpoint(*_starting_point(settings), settings, 0, {})
    steps = plan_steps(settings, start.tokenizer)
    if settings.prune_to and not start.step:
        sample = [_batch(start, blocks, "cpu") for blocks in steps[:_PRUNING_STEPS]]
        start = start._replace(network=prune(start.network, sample, settings.prune_to))
    original = None
    if settings.imitation_weight:
        imitated = attrs.evolve(settings, start_from=settings.imitate or settings.start_from)
        original = _starting_point(imitated)[0].to(device)
    schedule = Schedule(*(getattr(settings, name) for name in Schedule._fields))
    optimiser = Optimiser(start.network.to(device), schedule, start.moments)
    last = len(steps) if stop_at is None else min(stop_at, len(steps))
    bar = tqdm(range(start.step, last), initial=start.step, total=len(steps), unit="step")
    smoothed = None
    with ThreadPoolExecutor(
        settings.threads, initializer=partial(torch.set_num_threads, 1)
    ) as pool:
        for step in bar:
            progress = (step + 0.5) / len(steps)
            shares = share_out(steps[step], settings.threads)
            first_seed = (settings.seed * len(steps) + step) * settings.threads
            work = partial(_gradients, start, original, optimiser, device, progress)
            losses, gradients = zip(
                *pool.map(work, shares, range(first_seed, first_seed + len(shares))), strict=True
            )
            optimiser.step(gradients, progress, pool)
            loss = sum(losses) / sum(len(block.rows) for block in steps[step])
            smoothed = loss if smoothed is None else 0.98 * smoothed + 0.02 * loss
            bar.set_postfix(loss=f"{smoothed:.3f}", refresh=False)
            if (step + 1) % settings.checkpoint_steps == 0 or step + 1 == last:
                save_checkpoint(run, start._replace(step=step + 1, moments=optimiser.moments()))


def _starting_point(settings: Settings) -> tuple[UCINet, Tokenizer]:
    if settings.start_from is None and settings.architecture.jieba_words:
        from reverseqa_sdk.training.word_vectors import load_word_vectors

        return load_word_vectors(settings.encoder, settings.architecture)
    if settings.start_from is None:
        from reverseqa_sdk.training.pretrained import load_pretrained

        return load_pretrained(settings.encoder, settings.english_words, settings.architecture)
    if (Path(settings.start_from) / CHECKPOINT).exists():
        return load_checkpoint(Path(settings.start_from))[:2]
    from reverseqa_sdk.runtime.folder import open_ucinet

    folder = open_ucinet(None if settings.start_from == "bundled" else settings.start_from)
    return load_network(folder), folder.tokenizer


def _batch(run: Checkpoint, blocks: Sequence[Block], device: str) -> Batch:
    slots = run.network.architecture.option_slots
    inputs = [featurise(block.rows, run.tokenizer, slots) for block in blocks]
    return [(to_tensors(context, device), to_tensors(turn, device)) for context, turn in inputs]


def _gradients(
    run: Checkpoint,
    original: UCINet | None,
    optimiser: Optimiser,
    device: str,
    progress: float,
    blocks: Sequence[Block],
    seed: int,
) -> tuple[float, Gradients]:
    network, settings = run.network, run.settings
    noise = torch.Generator(device).manual_seed(seed) if settings.dropout else None
    batch = _batch(run, blocks, device)
    states: list[torch.Tensor] = []
    outputs = network.run(batch, noise, states)
    triplet_weight = settings.triplet_weight * (1 - progress)  # Eq. 18
    loss = torch.stack(
        [
            classification_loss(scores, block.rows)
            + triplet_weight * triplet_loss(scores.representation, block.rows, settings.margin)
            for scores, block in zip(outputs, blocks, strict=True)
        ]
    ).sum()
    if original:
        distance = imitation_loss(original, batch, blocks, outputs, states)
        loss = loss + settings.imitation_weight * distance
    # A fixed divisor gives a reply the same weight in every step.
    scaled = loss * 20 / settings.step_tokens
    parameters = optimiser.parameters
    gradients = torch.autograd.grad(scaled, list(parameters.values()), materialize_grads=True)
    return loss.item(), dict(zip(parameters, gradients, strict=True))
