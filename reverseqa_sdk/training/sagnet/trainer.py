"""Train SAGNet: seeded, and resumable from the run folder's checkpoint."""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import attrs
import torch
from torch import Tensor
from torch.nn import functional
from tqdm import tqdm

from reverseqa_sdk.networks.sagnet import PIECE_LEVELS, SAGNet, build_sagnet
from reverseqa_sdk.runtime.folder import UCINetFolder, open_ucinet
from reverseqa_sdk.runtime.torch_backend import load_network
from reverseqa_sdk.training.checkpoints import CHECKPOINT, load_state, other_settings, save_state
from reverseqa_sdk.training.folders import check_target
from reverseqa_sdk.training.optimiser import Optimiser, Schedule
from reverseqa_sdk.training.sagnet.examples import (
    Example,
    Material,
    gather,
    plan_batches,
    stack,
    to_examples,
)
from reverseqa_sdk.training.sagnet.export import export
from reverseqa_sdk.training.sagnet.settings import GeneratorSettings


def train(settings: GeneratorSettings, run: Path, out: Path, device: str = "cpu") -> None:
    """Find the styles, train, and write the model folder `out`."""
    check_target(out)
    inferer = open_ucinet(None)
    material = gather(settings, inferer)
    export(
        fit(settings, material, inferer, run, device), material, inferer.tokenizer, settings, out
    )


def fit(
    settings: GeneratorSettings, material: Material, inferer: UCINetFolder, run: Path, device: str
) -> SAGNet:
    torch.manual_seed(settings.seed)
    torch.set_num_threads(settings.threads)
    pieces = _piece_vectors(inferer, settings.design.word_width)
    network = build_sagnet(settings.design, material.lexicon, len(pieces))
    network.pieces.copy_(pieces)
    described = json.dumps(attrs.asdict(settings))
    first = 0
    moments: dict[str, Tensor] = {}
    if (run / CHECKPOINT).exists():
        weights, moments, metadata = load_state(run)
        if metadata["settings"] != described:
            raise other_settings(run)
        network.load_state_dict(weights)
        first = int(metadata["step"])
    examples = to_examples(material, inferer.tokenizer, settings.design.rich_features)
    batches = plan_batches(examples, settings)
    balance = class_weights(torch.tensor(material.styles).bincount(), settings.balance).to(device)
    optimiser = Optimiser(network.to(device), Schedule(0, settings.rate, 0.03, 0.6, 1), moments)
    parameters, smoothed = optimiser.parameters, None
    bar = tqdm(range(first, len(batches)), initial=first, total=len(batches), unit="step")
    with ThreadPoolExecutor(1) as pool:
        for step in bar:
            torch.manual_seed(settings.seed * len(batches) + step)
            loss = _loss(network, batches[step], balance, device) / settings.batch
            gradients = torch.autograd.grad(loss / 10, list(parameters.values()))
            named = dict(zip(parameters, gradients, strict=True))
            optimiser.step([named], (step + 0.5) / len(batches), pool)
            smoothed = loss.item() if smoothed is None else 0.99 * smoothed + 0.01 * loss.item()
            bar.set_postfix(loss=f"{smoothed:.2f}", refresh=False)
            if (step + 1) % settings.checkpoint_steps == 0 or step + 1 == len(batches):
                progress = {"settings": described, "step": str(step + 1)}
                save_state(run, network.state_dict(), optimiser.moments(), progress)
    return network.cpu().eval()


def class_weights(counts: Tensor, beta: float) -> Tensor:
    """The class-balanced weights of Cui et al., scaled so that the mean reply weighs 1."""
    weights = (1 - beta) / (1 - beta ** counts.double())
    return (weights * counts.sum() / (weights * counts).sum()).float()


def _loss(network: SAGNet, batch: Sequence[Example], balance: Tensor, device: str) -> Tensor:
    """Eq. 29, summed over the batch."""
    prompt, styles, words = stack(batch, device)
    present = words[:, 1:] >= 0
    logits = network(prompt, styles, words[:, :-1].masked_fill(~present, -1))
    losses = functional.cross_entropy(logits, words[:, 1:][present], reduction="none")
    return losses @ balance[styles].unsqueeze(1).expand_as(present)[present]


def _piece_vectors(inferer: UCINetFolder, width: int) -> Tensor:
    """The inferer's word pieces, on their principal axes."""
    embeddings = load_network(inferer).embeddings
    vectors = functional.normalize(embeddings.words.float(), dim=1)
    vectors -= vectors.mean(0)
    reduced = vectors @ torch.linalg.eigh(vectors.T @ vectors)[1][:, -width:]
    return torch.round(PIECE_LEVELS * reduced / reduced.std()).clamp(-127, 127)
