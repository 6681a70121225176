"""Decode all options jointly, so that the labels always follow the label rules.

The network scores the shape of the answer and each option's label. A label tuple has the chance
of its shape, times its share among the tuples of that shape.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from reverseqa_sdk.results import Label
from reverseqa_sdk.text.features import Array


class Shape(IntEnum):
    NONE = 0  # also "no"
    ALL = 1  # also "yes"
    UNSURE = 2
    ONE = 3
    SEVERAL = 4  # at least two chosen, and at least one not
    NARROWED = 5  # at least one rejected, and at least two left open


class Decoded(NamedTuple):
    labels: tuple[Label, ...]
    probabilities: Array  # [options, 3]
    chance: float  # that all labels are right, before calibration


def possible_shapes(options: int) -> int:
    """How many shapes, from the first on, an answer about this many options can take."""
    return {1: 3, 2: 4}.get(options, len(Shape))


def shape_of(labels: Sequence[int]) -> Shape | None:
    """The shape of a label tuple, or None where the label rules do not allow it."""
    chosen, uncertain = labels.count(Label.CHOSEN), labels.count(Label.UNCERTAIN)
    if len(set(labels)) == 1:
        return Shape(labels[0])
    if not uncertain:
        return Shape.ONE if chosen == 1 else Shape.SEVERAL
    return Shape.NARROWED if uncertain > 1 and not chosen else None


def decode(label_logits: Array, shape_logits: Array) -> Decoded:
    logits = label_logits.astype(np.float64)
    count = len(logits)
    shapes = _softmax(shape_logits[: possible_shapes(count)].astype(np.float64))
    probabilities = np.tile(shapes[:3], (count, 1))
    candidates = [(shapes[label], np.full(count, label)) for label in Label]

    def add(shape: Shape, label: Label, marginals: Array, best: Array, share: float) -> None:
        probabilities[:, label] += shapes[shape] * marginals
        probabilities[:, Label.UNCHOSEN] += shapes[shape] * (1 - marginals)
        candidates.append((shapes[shape] * share, best * label))

    odds = logits - logits[:, [Label.UNCHOSEN]]
    if count > 1:
        picks = _softmax(odds[:, Label.CHOSEN])
        add(Shape.ONE, Label.CHOSEN, picks, np.arange(count) == picks.argmax(), picks.max())
    if count > 2:
        add(Shape.SEVERAL, Label.CHOSEN, *_proper_subset(odds[:, Label.CHOSEN]))
        add(Shape.NARROWED, Label.UNCERTAIN, *_proper_subset(odds[:, Label.UNCERTAIN]))
    chance, labels = max(candidates, key=lambda candidate: candidate[0])
    return Decoded(tuple(map(Label, labels.tolist())), probabilities.clip(0, 1), float(chance))


def _proper_subset(log_odds: Array) -> tuple[Array, Array, float]:
    """Independent coins, given that at least two come up and at least one does not.

    Returns each coin's chance, the likeliest outcome and the chance of that outcome.
    """
    # Clipped so that the subtractions below keep their precision.
    odds = np.exp(log_odds.clip(-12, 12))
    chances = odds / (1 + odds)
    nothing, everything = np.prod(1 - chances), np.prod(chances)
    allowed = 1 - nothing * (1 + odds.sum()) - everything
    best = np.zeros(len(odds), bool)
    size = min(max(np.count_nonzero(odds > 1), 2), len(odds) - 1)
    best[np.argsort(-log_odds)[:size]] = True
    share = np.prod(np.where(best, chances, 1 - chances)) / allowed
    return (chances - nothing * odds - everything) / allowed, best, min(float(share), 1.0)


def _softmax(logits: Array) -> Array:
    weights = np.exp(logits - logits.max())
    return np.asarray(weights / weights.sum())
