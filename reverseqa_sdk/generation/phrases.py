"""Every run of four words in the training replies. The decoder keeps to them, and stays fluent."""

from collections.abc import Iterable, Sequence

import numpy as np

from reverseqa_sdk.text.features import Array

PHRASES = "phrases"  # their name in the weights file
_CONTEXT, _BITS = 3, 15
MAX_VOCABULARY = 1 << _BITS


def _key(ids: Sequence[int]) -> int:
    """The last words of a reply so far, packed. Before the reply's start they are 0, `<end>`."""
    return sum(id_ << _BITS * back for back, id_ in enumerate(ids[: -_CONTEXT - 1 : -1], 1))


def collect_phrases(replies: Iterable[Sequence[int]]) -> Array:
    keys = {_key(ids[:at]) + ids[at] for ids in replies for at in range(1, len(ids))}
    return np.array(sorted(keys), np.int64)


def next_words(phrases: Array, ids: Sequence[int]) -> Array:
    key = _key(ids)
    start, end = phrases.searchsorted([key, key + MAX_VOCABULARY])
    return phrases[start:end] - key
