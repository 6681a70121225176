"""Run a SAGNet folder's weights in torch, for CUDA."""

from collections.abc import Sequence
from typing import Any

import torch
from safetensors.torch import load_file

from reverseqa_sdk.generation.folder import SAGNetFolder
from reverseqa_sdk.generation.phrases import PHRASES
from reverseqa_sdk.generation.prompts import Prompt
from reverseqa_sdk.networks.sagnet import build_sagnet
from reverseqa_sdk.runtime.folder import WEIGHTS
from reverseqa_sdk.text.features import Array


class TorchDecoder:
    def __init__(self, folder: SAGNetFolder, device: str) -> None:
        weights = load_file(folder.path / WEIGHTS)
        del weights[PHRASES]
        self._network = build_sagnet(folder.design, folder.lexicon, len(weights["pieces"]))
        self._network.load_state_dict(weights)
        self._network.eval().to(device)
        self._device = device

    @torch.inference_mode()
    def begin(self, prompt: Prompt, style: Array) -> Sequence[Any]:
        return self._network.begin(*map(self._tensor, (*prompt, style)))

    @torch.inference_mode()
    def step(self, word: Array, memory: Any, cue: Any, state: Any) -> Sequence[Any]:
        logits, state = self._network.step(self._tensor(word), memory, cue, state)
        return logits.cpu().numpy(), state

    def _tensor(self, array: Array) -> torch.Tensor:
        return torch.from_numpy(array).to(self._device)
