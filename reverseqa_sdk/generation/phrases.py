"""Every run of four words in the training replies of each situation.

The decoder keeps to them, so it stays fluent, in one language, and on the meaning that was asked.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from reverseqa_sdk.text.features import Array

PHRASES = "phrases"  # their name in the weights file
_CONTEXT, _BITS = 3, 14
MAX_VOCABULARY = 1 << _BITS


def _key(situation: int, ids: Sequence[int]) -> int:
    """The last words of a reply so far, packed. Before the reply's start they are 0, `<end>`."""
    words = sum(id_ << _BITS * back for back, id_ in enumerate(ids[: -_CONTEXT - 1 : -1], 1))
    return words + (situation << _BITS * (_CONTEXT + 1))


def collect_phrases(replies: Iterable[tuple[int, Sequence[int]]]) -> Array:
    """From each reply's situation and word ids."""
    keys = {_key(n, ids[:at]) + ids[at] for n, ids in replies for at in range(1, len(ids))}
    return np.array(sorted(keys), np.int64)


def next_words(phrases: Array, situation: int, ids: Sequence[int]) -> Array:
    key = _key(situation, ids)
    start, end = phrases.searchsorted([key, key + MAX_VOCABULARY])
    return phrases[start:end] - key
