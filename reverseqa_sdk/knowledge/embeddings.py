"""Words, and their vectors from the bundled model's token embeddings."""

import re
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from reverseqa_sdk.runtime.folder import BUNDLED, TOKENIZER, WEIGHTS
from reverseqa_sdk.runtime.weights import read_tensor
from reverseqa_sdk.text.normalise import HAN, has_han, normalise
from reverseqa_sdk.text.tokenizer import UNKNOWN, Tokenizer

Vectors = NDArray[np.float32]

_FOLDER = BUNDLED / "ucinet"
_RUN = re.compile(rf"[{HAN}]+|[^\W{HAN}]+(?:'[a-z]+)?")


@cache
def _tokenizer() -> Tokenizer:
    return Tokenizer((_FOLDER / TOKENIZER).read_text(encoding="utf-8"))


@cache
def _table() -> tuple[NDArray[np.int8], Vectors]:
    path = _FOLDER / WEIGHTS
    return read_tensor(path, "embeddings.words"), read_tensor(path, "embeddings.scales").ravel()


def split_words(text: str) -> list[str]:
    """Normalised words. Chinese is split where the tokenizer splits it."""
    words = []
    for run in _RUN.findall(normalise(text).text):
        spans = _tokenizer()(run).spans if has_han(run) else [(0, len(run))]
        words += [run[start:end] for start, end in spans]
    return words


@lru_cache(maxsize=1 << 13)
def _word_vector(word: str) -> Vectors:
    # Unknown characters share one piece, which would make them all synonyms.
    pieces = [piece for piece in _tokenizer()(word).ids if piece != UNKNOWN]
    rows, scales = _table()
    return unit_length(scales[pieces].astype(np.float32) @ rows[pieces])


def word_vectors(words: list[str]) -> Vectors:
    """One row of unit length for each word."""
    width = _table()[0].shape[1]
    return np.array([_word_vector(word) for word in words], np.float32).reshape(-1, width)


def unit_length(vectors: Vectors) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9), np.float32)
