"""95% intervals by the percentile bootstrap.

Replies to one question tend to be right or wrong together, so whole questions are resampled.
Each measure but macro-F1 is a weighted mean of its value on each question. `measure` therefore
runs once a question, and a resample is one matrix product.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reverseqa_sdk.results import ChoiceResult, Label
from reverseqa_sdk.rows import Row
from reverseqa_sdk.training.metrics import confusion, macro_f1, measure

RESAMPLES = 1_000
FEWEST_GROUPS = 5  # a resample of fewer has too few outcomes to give a 95% interval

_AT_ONCE = 50
_MEANS = ("accuracy", "exact", "confident", "exact_when_confident", "confident_false_yes")

Reading = tuple[Row, ChoiceResult]
Floats = NDArray[np.float64]


class Interval(NamedTuple):
    low: float
    high: float


def group_of(row: Row) -> str:
    return row.group or row.question


def bootstrap(readings: Sequence[Reading], seed: int) -> dict[str, Interval]:
    tallies = _tallies(readings)
    if len(tallies) < FEWEST_GROUPS:
        return {}
    # Groups with equal tallies are drawn as one, which is faster and ignores the rows' order.
    distinct, counts = np.unique(tallies.round(9), axis=0, return_counts=True)
    generator = np.random.default_rng(seed)
    drawn = np.concatenate(
        [
            generator.multinomial(len(tallies), counts / len(tallies), _AT_ONCE) @ distinct
            for _ in range(RESAMPLES // _AT_ONCE)
        ]
    )
    sums, weights, matrices = _parts(drawn)
    bearing = np.count_nonzero(_parts(tallies)[1], axis=0)
    samples = {"macro_f1": 100 * macro_f1(matrices.reshape(-1, 3, 3))}
    for column, name in enumerate(_MEANS):
        if bearing[column] >= FEWEST_GROUPS:
            defined = weights[:, column] > 0
            samples[name] = sums[defined, column] / weights[defined, column]
    return {
        name: Interval(*np.percentile(values, [2.5, 97.5]).tolist())
        for name, values in samples.items()
    }


def _tallies(readings: Sequence[Reading]) -> Floats:
    """For each group: each measure's weighted sum, then its weight, then the confusion matrix."""
    replies = Counter(row.question for row, _ in readings)
    cells = defaultdict(list)
    for row, result in readings:
        cells[group_of(row), row.question].append((row, result))
    groups: dict[str, Floats] = {}
    for (group, question), cell in cells.items():
        rows, results = zip(*cell, strict=True)
        weights = (
            len(rows) / replies[question],  # a question counts once, even if groups share it
            len(rows),
            len(rows),
            sum(result.is_confident for result in results),
            sum(not row.options and row.labels != (Label.CHOSEN,) for row in rows),
        )
        figures = measure(rows, results)
        sums = [(figures[name] or 0) * weight for name, weight in zip(_MEANS, weights, strict=True)]
        counts = confusion(rows, [result.labels for result in results]).flat
        groups[group] = groups.get(group, 0) + np.array([*sums, *weights, *counts], float)
    return np.array(list(groups.values()))


def _parts(tallies: Floats) -> list[Floats]:
    return np.split(tallies, [len(_MEANS), 2 * len(_MEANS)], axis=1)
