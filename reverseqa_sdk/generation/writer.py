"""Run SAGNet's decoder, word by word."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Protocol

import numpy as np

from reverseqa_sdk.errors import needs_extra
from reverseqa_sdk.generation.folder import DECODER_GRAPH, ENCODER_GRAPH, SAGNetFolder
from reverseqa_sdk.generation.phrases import PHRASES, next_words
from reverseqa_sdk.generation.placeholders import END, SPECIAL_WORDS, Cast
from reverseqa_sdk.generation.prompts import Prompt
from reverseqa_sdk.runtime.folder import WEIGHTS
from reverseqa_sdk.runtime.onnx_backend import open_session
from reverseqa_sdk.runtime.weights import read_tensor
from reverseqa_sdk.text.features import Array

MAX_WORDS = 16
_END_ID = SPECIAL_WORDS.index(END)  # it also starts a reply
_FAINTEST = 0.02  # of the likeliest word's chance; the long tail is where the nonsense is


class Decoder(Protocol):
    def begin(self, prompt: Prompt, style: Array) -> Sequence[Any]:
        """The encoder's memory, the cue that every step reads, and the first state."""

    def step(self, word: Array, memory: Any, cue: Any, state: Any) -> Sequence[Any]:
        """The next word's logits, and the next state."""


class OnnxDecoder:
    def __init__(self, folder: SAGNetFolder) -> None:
        self._encoder = open_session(folder.path / ENCODER_GRAPH)
        self._decoder = open_session(folder.path / DECODER_GRAPH)

    def begin(self, prompt: Prompt, style: Array) -> Sequence[Any]:
        return tuple(self._encoder.run(None, prompt._asdict() | {"style": style}))

    def step(self, word: Array, memory: Any, cue: Any, state: Any) -> Sequence[Any]:
        inputs = {"word": word, "memory": memory, "cue": cue, "state": state}
        return tuple(self._decoder.run(None, inputs))


class Writer:
    def __init__(self, decoder: Decoder, folder: SAGNetFolder) -> None:
        self._decoder = decoder
        self._words = folder.lexicon.words
        self._phrases = read_tensor(folder.path / WEIGHTS, PHRASES).copy()
        self._situations = list(folder.lexicon.style_counts)

    def write(
        self,
        prompt: Prompt,
        cast: Cast,
        situation: str,
        style: int,
        temperature: float,
        random: np.random.Generator,
    ) -> list[str] | None:
        """One template, or None where the decoder does not come to an end."""
        memory, cue, state = self._decoder.begin(prompt, np.array([style], np.int64))
        barred = np.zeros(len(self._words), bool)
        barred[: len(SPECIAL_WORDS)] = [word not in (END, *cast.options) for word in SPECIAL_WORDS]
        number = self._situations.index(situation)
        ids = [_END_ID]
        while len(ids) <= MAX_WORDS + 1:
            allowed = next_words(self._phrases, number, ids)
            for repeat in _loops(ids):
                allowed = allowed[allowed != repeat]
            if not len(allowed := allowed[~barred[allowed]]):
                break
            logits, state = self._decoder.step(np.array(ids[-1:], np.int64), memory, cue, state)
            ids.append(int(allowed[_draw(logits[0, allowed], temperature, random)]))
            if ids[-1] == _END_ID:
                return [self._words[id_] for id_ in ids[1:-1]]
        return None


def _loops(ids: Sequence[int]) -> list[int]:
    """The words that would repeat the last word, or an earlier pair of words."""
    return [ids[-1], *(ids[at + 1] for at in range(len(ids) - 1) if ids[at] == ids[-1])]


def _draw(scores: Array, temperature: float, random: np.random.Generator) -> int:
    if not temperature:
        return int(scores.argmax())
    [likely] = np.nonzero(scores >= scores.max() + np.log(_FAINTEST))
    return int(likely[(scores[likely] / temperature + random.gumbel(size=len(likely))).argmax()])


@lru_cache(maxsize=4)
def open_writer(folder: SAGNetFolder, device: str) -> Writer:
    if device == "cpu":
        return Writer(OnnxDecoder(folder), folder)
    with needs_extra("gpu"):
        from reverseqa_sdk.generation.torch_decoder import TorchDecoder
    return Writer(TorchDecoder(folder, device), folder)
