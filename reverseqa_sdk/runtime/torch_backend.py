"""Run a model folder's weights in torch, for CUDA and for fine-tuning."""

from collections.abc import Callable
from typing import Any, TypeVar

import torch
from safetensors.torch import load_file

from reverseqa_sdk.networks.quantised import dequantise
from reverseqa_sdk.networks.ucinet import UCINet
from reverseqa_sdk.runtime.backend import Logits, Memory
from reverseqa_sdk.runtime.folder import WEIGHTS, UCINetFolder
from reverseqa_sdk.text.features import ContextInputs, TurnInputs

Inputs = TypeVar("Inputs", ContextInputs, TurnInputs)


def load_network(folder: UCINetFolder) -> UCINet:
    weights = dequantise(load_file(folder.path / WEIGHTS))
    network = UCINet(folder.architecture, len(weights["embeddings.words"]))
    network.load_state_dict(weights)
    return network


def to_tensors(inputs: Inputs, device: str) -> Inputs:
    return type(inputs)(*(torch.from_numpy(array).to(device) for array in inputs))


def _convert(memory: Memory, convert: Callable[[Any], Any]) -> Memory:
    return Memory(convert(memory.question), convert(memory.slots), [*map(convert, memory.prefixes)])


class TorchBackend:
    def __init__(self, network: UCINet, device: str) -> None:
        self._network = network.to(device)
        self._device = device
        self.pass_tokens = 256 if device == "cpu" else 2048  # attention costs its square

    @torch.inference_mode()
    def remember(self, context: ContextInputs) -> Memory:
        [memory] = self._network.remember([to_tensors(context, self._device)])
        return _convert(memory, lambda tensor: tensor.cpu().numpy())

    @torch.inference_mode()
    def score(self, memory: Memory, turn: TurnInputs) -> Logits:
        memory = _convert(memory, lambda array: torch.from_numpy(array).to(self._device))
        [scores] = self._network([memory], [to_tensors(turn, self._device)])
        return Logits(*(tensor.cpu().numpy() for tensor in scores))
