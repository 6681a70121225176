"""A run folder's checkpoint: one safetensors file, replaced atomically."""

import json
from pathlib import Path
from typing import NamedTuple

import attrs
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from reverseqa_sdk.errors import InvalidInputError, ModelError
from reverseqa_sdk.networks.ucinet import UCINet
from reverseqa_sdk.runtime.architecture import Architecture
from reverseqa_sdk.text.tokenizer import Tokenizer
from reverseqa_sdk.training.settings import Settings

CHECKPOINT = "checkpoint.safetensors"
_MOMENTS = "optimiser."
Tensors = dict[str, Tensor]


class Checkpoint(NamedTuple):
    network: UCINet
    tokenizer: Tokenizer
    settings: Settings
    step: int
    moments: dict[str, Tensor]


def save_state(run: Path, weights: Tensors, moments: Tensors, metadata: dict[str, str]) -> None:
    tensors = weights | {_MOMENTS + name: tensor for name, tensor in moments.items()}
    run.mkdir(parents=True, exist_ok=True)
    save_file(tensors, run / "checkpoint.partial", metadata)
    (run / "checkpoint.partial").replace(run / CHECKPOINT)


def load_state(run: Path) -> tuple[Tensors, Tensors, dict[str, str]]:
    """The weights, the optimiser's moments and the metadata."""
    try:
        with safe_open(run / CHECKPOINT, "pt") as file:
            metadata = file.metadata()
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except (OSError, SafetensorError) as error:
        raise ModelError(
            f"{run} has no readable checkpoint. Give the --out folder of `reverseqa train`."
        ) from error
    names = [name for name in tensors if name.startswith(_MOMENTS)]
    moments = {name.removeprefix(_MOMENTS): tensors.pop(name) for name in names}
    return tensors, moments, metadata


def other_settings(run: Path) -> InvalidInputError:
    return InvalidInputError(f"{run} holds a run with other settings. Choose a new folder.")


def save_checkpoint(run: Path, checkpoint: Checkpoint) -> None:
    metadata = {
        "architecture": json.dumps(attrs.asdict(checkpoint.network.architecture)),
        "settings": json.dumps(attrs.asdict(checkpoint.settings)),
        "tokenizer": checkpoint.tokenizer.definition,
        "step": str(checkpoint.step),
    }
    save_state(run, checkpoint.network.state_dict(), checkpoint.moments, metadata)


def load_checkpoint(run: Path) -> Checkpoint:
    tensors, moments, metadata = load_state(run)
    architecture = Architecture(**json.loads(metadata["architecture"]))
    network = UCINet(architecture, len(tensors["embeddings.words"]))
    network.load_state_dict(tensors)
    settings = Settings(**json.loads(metadata["settings"]))
    tokenizer = Tokenizer(metadata["tokenizer"])
    return Checkpoint(network, tokenizer, settings, int(metadata["step"]), moments)
