"""The measures that `reverseqa evaluate` prints."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reverseqa_sdk.results import ChoiceResult, Label
from reverseqa_sdk.rows import Row

Labels = Sequence[int]


def accuracy(rows: Sequence[Row], predictions: Sequence[Labels]) -> float:
    """Eq. 30: the mean over questions, of the mean over replies, of the share of right labels."""
    by_question = defaultdict(list)
    for row, labels in zip(rows, predictions, strict=True):
        right = [given == true for given, true in zip(labels, row.labels, strict=True)]
        by_question[row.question].append(fmean(right))
    return fmean(map(fmean, by_question.values()))


def confusion(rows: Sequence[Row], predictions: Sequence[Labels]) -> NDArray[Any]:
    """Counts over all options of all rows, as [true label, label read]."""
    cells = [
        3 * true + given
        for row, labels in zip(rows, predictions, strict=True)
        for true, given in zip(row.labels, labels, strict=True)
    ]
    return np.bincount(cells, minlength=9).reshape(3, 3)


def macro_f1(matrices: NDArray[Any]) -> Any:
    """The mean F1 of the labels that occur, for a confusion matrix or a stack of them."""
    seen = matrices.sum(axis=-1) + matrices.sum(axis=-2)
    scores = 2 * matrices.diagonal(axis1=-2, axis2=-1) / np.maximum(seen, 1)
    return scores.sum(axis=-1) / np.count_nonzero(seen, axis=-1)


def measure(rows: Sequence[Row], results: Sequence[ChoiceResult]) -> dict[str, float | None]:
    """Every measure in percent. One that no row bears on is None."""
    pairs = list(zip(rows, results, strict=True))
    predictions = [result.labels for result in results]
    shares: dict[str, Sequence[float]] = {
        "accuracy": [accuracy(rows, predictions)],
        "macro_f1": [macro_f1(confusion(rows, predictions))],
        "exact": [row.labels == result.labels for row, result in pairs],
        "confident": [result.is_confident for result in results],
        "exact_when_confident": [
            row.labels == result.labels for row, result in pairs if result.is_confident
        ],
        "confident_false_yes": [
            result.is_confident and result.labels == (Label.CHOSEN,)
            for row, result in pairs
            if not row.options and row.labels != (Label.CHOSEN,)
        ],
    }
    return {name: 100 * fmean(values) if values else None for name, values in shares.items()}
