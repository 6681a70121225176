"""Run a model folder's weights in torch, for CUDA and for fine-tuning."""

from typing import TypeVar

import torch
from safetensors.torch import load_file

from reverseqa_sdk.networks.quantised import dequantise
from reverseqa_sdk.networks.ucinet import Memory, UCINet
from reverseqa_sdk.runtime.backend import Logits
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


class TorchBackend:
    def __init__(self, network: UCINet, device: str) -> None:
        self._network = network.to(device)
        self._device = device

    @torch.inference_mode()
    def remember(self, context: ContextInputs) -> Memory:
        return self._network.remember([to_tensors(context, self._device)])[0]

    @torch.inference_mode()
    def score(self, memory: Memory, turn: TurnInputs) -> Logits:
        [scores] = self._network([memory], [to_tensors(turn, self._device)])
        return Logits(*(tensor.cpu().numpy() for tensor in scores))
