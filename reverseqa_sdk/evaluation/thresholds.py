"""Trade precision against coverage, and suggest a confidence threshold."""

import math
from collections.abc import Sequence
from numbers import Real
from statistics import NormalDist
from typing import Literal, NamedTuple

import numpy as np

from reverseqa_sdk.confidence import DOUBTFUL
from reverseqa_sdk.errors import InvalidInputError

DEFAULT_TARGET = 0.95

_Z = NormalDist().inv_cdf(0.95)


class Point(NamedTuple):
    """The replies whose confidence reaches a threshold. Shares are in percent."""

    threshold: float
    replies: int
    coverage: float  # their share of all replies
    precision: float  # the share of them with every label right
    precision_at_least: float  # its one-sided 95% Wilson bound


class Suggestion(NamedTuple):
    """`point` is the suggested one if the target is "reached", and otherwise the nearest to it."""

    verdict: Literal["reached", "too_few_rows", "not_reached"]
    point: Point | None

    @property
    def threshold(self) -> float | None:
        return self.point.threshold if self.point and self.verdict == "reached" else None


def check_target(target: float) -> None:
    if not isinstance(target, Real) or not 0 < target < 1:
        raise InvalidInputError(f"target must be between 0 and 1, such as 0.95, not {target!r}.")


def curve(confidences: Sequence[float], right: Sequence[bool]) -> list[Point]:
    confidence, is_right = np.array(confidences), np.array(right)
    points = []
    for hundredths in range(100):
        kept = is_right[confidence >= hundredths / 100]
        if count := len(kept):
            share = float(kept.mean())
            shares = count / len(right), share, _wilson(share, count)
            points.append(Point(hundredths / 100, count, *(100 * each for each in shares)))
    return points


def suggest(points: Sequence[Point], target: float) -> Suggestion:
    """The lowest threshold whose precision is shown, and not only seen, to reach `target`."""
    check_target(target)
    # At DOUBTFUL or below, a bot would act on replies that the model could not read in full.
    usable = [point for point in points if point.threshold > DOUBTFUL]
    if shown := [point for point in usable if point.precision_at_least >= 100 * target]:
        return Suggestion("reached", shown[0])
    if seen := [point for point in usable if point.precision >= 100 * target]:
        return Suggestion("too_few_rows", max(seen, key=lambda point: point.precision_at_least))
    return Suggestion("not_reached", max(usable, key=lambda point: point.precision, default=None))


def replies_needed(target: float) -> int:
    """The fewest confident replies, all of them right, whose bound reaches `target`."""
    return math.ceil(_Z**2 * target / (1 - target))


def _wilson(share: float, count: int) -> float:
    margin = _Z * math.sqrt(share * (1 - share) / count + (_Z / (2 * count)) ** 2)
    return max(0.0, (share + _Z**2 / (2 * count) - margin) / (1 + _Z**2 / count))
