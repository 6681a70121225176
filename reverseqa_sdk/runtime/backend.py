"""Choose what runs a model: ONNX Runtime on the CPU, torch on CUDA."""

import re
from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any, NamedTuple, Protocol

from reverseqa_sdk.errors import InvalidInputError, UnavailableError, needs_extra
from reverseqa_sdk.runtime.folder import UCINetFolder
from reverseqa_sdk.text.features import Array, ContextInputs, TurnInputs


class Logits(NamedTuple):
    """The network's outputs for R replies to a question with K options."""

    labels: Array  # [R, K, 3]
    shapes: Array  # [R, len(Shape)]
    indifferent: Array  # [R]
    representation: Array  # [R, head width]


class Memory(NamedTuple):
    """A question and its options, encoded: arrays in serving, and tensors in training."""

    question: Any  # [Q, head width]
    slots: Any  # [S, width]
    prefixes: Sequence[Any]  # the question's keys and values in each layer

    def trimmed(self, layers: int, tokens: int) -> "Memory":
        """With only the first `tokens` of the question in the first `layers`."""
        lower = [prefix[:, :, :tokens] for prefix in self.prefixes[:layers]]
        return self._replace(prefixes=[*lower, *self.prefixes[layers:]])


class Backend(Protocol):
    pass_tokens: int  # how many tokens of several replies one `score` call may take

    def remember(self, context: ContextInputs) -> Memory:
        """Encode a question and its options, for any number of later `score` calls."""

    def score(self, memory: Memory, turn: TurnInputs) -> Logits: ...


def resolve_device(device: str) -> str:
    """Check a device's name and that it is there. "auto" becomes "cuda" or "cpu"."""
    if not isinstance(device, str) or not re.fullmatch("cpu|auto|cuda(:[0-9]+)?", device):
        raise InvalidInputError(
            f"Unknown device {device!r}. Use 'cpu', 'cuda', 'cuda:N' or 'auto'."
        )
    if device == "cpu" or (
        device == "auto" and not (find_spec("torch") and find_spec("safetensors"))
    ):
        return "cpu"
    with needs_extra("gpu"):
        import torch
    count = torch.cuda.device_count()
    if device == "auto":
        return "cuda" if count else "cpu"
    if int(device.partition(":")[2] or 0) >= count:
        raise UnavailableError(
            f"Device {device!r} is not there: torch sees {count} CUDA devices. Use 'cpu' or 'auto'."
        )
    return device


def open_backend(folder: UCINetFolder, device: str) -> Backend:
    if device == "cpu":
        from reverseqa_sdk.runtime.onnx_backend import OnnxBackend

        return OnnxBackend(folder)
    with needs_extra("gpu"):
        from reverseqa_sdk.runtime.torch_backend import TorchBackend, load_network
    return TorchBackend(load_network(folder), device)
