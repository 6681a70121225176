"""Decode all options jointly, so that the labels always follow the label rules.

The network scores the shape of the answer and each option's label. A label tuple has the chance
of its shape, times its share among the tuples of that shape.
"""

import math
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from reverseqa_sdk.results import Label
from reverseqa_sdk.text.features import Array

# Within one shape: each option's chance of the label, the likeliest options, and their chance.
Spread = tuple[list[float], set[int], float]


class Shape(IntEnum):
    NONE = 0  # also "no"
    ALL = 1  # also "yes"
    UNSURE = 2
    ONE = 3
    SEVERAL = 4  # at least two chosen, and at least one not
    NARROWED = 5  # at least one rejected, and at least two left open


class Decoded(NamedTuple):
    labels: tuple[Label, ...]
    probabilities: tuple[tuple[float, float, float], ...]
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
    # Plain floats: on a handful of options they are several times as fast as arrays.
    logits = label_logits.tolist()
    count = len(logits)
    shapes = _softmax(shape_logits.tolist()[: possible_shapes(count)])
    probabilities = [shapes[:3] for _ in logits]
    candidates = [(shapes[label], (label,) * count) for label in _LABELS]
    for shape, label, spread in _MIXED[: len(shapes) - 3]:
        marginals, best, share = spread([each[label] - each[0] for each in logits])
        for chances, marginal in zip(probabilities, marginals, strict=True):
            chances[label] += shapes[shape] * marginal
            chances[0] += shapes[shape] * (1 - marginal)
        labels = tuple(label if place in best else Label.UNCHOSEN for place in range(count))
        candidates.append((shapes[shape] * share, labels))
    chance, labels = max(candidates, key=lambda candidate: candidate[0])
    clipped = tuple((min(a, 1.0), min(b, 1.0), min(c, 1.0)) for a, b, c in probabilities)
    return Decoded(labels, clipped, chance)


def _one(log_odds: list[float]) -> Spread:
    picks = _softmax(log_odds)
    return picks, {picks.index(max(picks))}, max(picks)


def _proper_subset(log_odds: list[float]) -> Spread:
    """Independent coins, given that at least two come up and at least one does not."""
    # Clipped so that the subtractions below keep their precision.
    odds = [math.exp(min(max(each, -12), 12)) for each in log_odds]
    chances = [each / (1 + each) for each in odds]
    nothing, everything = math.prod(1 - each for each in chances), math.prod(chances)
    allowed = 1 - nothing * (1 + sum(odds)) - everything
    size = min(max(sum(each > 1 for each in odds), 2), len(odds) - 1)
    best = set(sorted(range(len(odds)), key=log_odds.__getitem__, reverse=True)[:size])
    share = math.prod(p if place in best else 1 - p for place, p in enumerate(chances)) / allowed
    marginals = [
        min(max((chance - nothing * each - everything) / allowed, 0.0), 1.0)
        for chance, each in zip(chances, odds, strict=True)
    ]
    return marginals, best, min(share, 1.0)


def _softmax(logits: list[float]) -> list[float]:
    highest = max(logits)
    weights = [math.exp(logit - highest) for logit in logits]
    total = sum(weights)
    return [weight / total for weight in weights]


_LABELS = tuple(Label)
_MIXED = (
    (Shape.ONE, Label.CHOSEN, _one),
    (Shape.SEVERAL, Label.CHOSEN, _proper_subset),
    (Shape.NARROWED, Label.UNCERTAIN, _proper_subset),
)
