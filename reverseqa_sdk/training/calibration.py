"""Fit the confidence on dev rows."""

from collections.abc import Iterable, Sequence
from itertools import groupby

import attrs
import numpy as np
from tqdm import tqdm

from reverseqa_sdk.confidence import DEFAULT_THRESHOLD, Calibration, log_odds, sorts_of
from reverseqa_sdk.inferer import to_result
from reverseqa_sdk.questions import parse_question
from reverseqa_sdk.reader import Model, Reading
from reverseqa_sdk.rows import Row
from reverseqa_sdk.runtime.backend import Backend
from reverseqa_sdk.text.normalise import normalise
from reverseqa_sdk.training.checkpoints import Checkpoint
from reverseqa_sdk.training.metrics import measure

# Where a small dev set says little, the fit stays near this cautious line.
_PRIOR = 0.7, 0.0
_PRIOR_STRENGTH = 10.0


def read_all(backend: Backend, checkpoint: Checkpoint, rows: Sequence[Row]) -> list[Reading]:
    model = Model(backend, checkpoint.tokenizer, checkpoint.network.architecture, Calibration())
    return [
        reading
        for question, group in groupby(
            tqdm(rows, unit="reply", leave=False), lambda row: (row.question, row.options)
        )
        for reading in model.reader(parse_question(*question)).read(
            [normalise(row.answer).text for row in group]
        )
    ]


def fit_calibration(readings: Iterable[tuple[Row, Reading]]) -> Calibration:
    scores: dict[str, list[float]] = {sort: [] for sort in attrs.fields_dict(Calibration)}
    right: dict[str, list[bool]] = {sort: [] for sort in scores}
    for row, reading in readings:
        if reading.by_network:
            sorts = sorts_of(row.answer, len(row.options), reading.named)
            # Fitted on English alone, the yes/no line lets more false yeses through.
            for sort in sorts[:1] if row.options else sorts:
                scores[sort].append(log_odds(reading.decoded.chance))
                right[sort].append(reading.decoded.labels == row.labels)
    return Calibration(**{sort: _logistic(scores[sort], right[sort], _PRIOR) for sort in scores})


def adjust_calibration(
    readings: Iterable[tuple[Row, Reading]], start: Calibration, taught: Iterable[Row]
) -> Calibration:
    """Move the lines of the `taught` sorts together, since a few rows cannot place each one."""
    scores, right = [], []
    for row, reading in readings:
        if reading.by_network:
            scores.append(log_odds(_confidence(start, row, reading)))
            right.append(reading.decoded.labels == row.labels)
    scale, shift = _logistic(scores, right, (1.0, 0.0))
    sorts = {sort for row in taught for sort in sorts_of(row.answer, len(row.options), True)}
    lines = {sort: getattr(start, sort) for sort in sorts if getattr(start, sort)}
    return attrs.evolve(start, **{s: (scale * a, scale * b + shift) for s, (a, b) in lines.items()})


def _confidence(calibration: Calibration, row: Row, reading: Reading) -> float:
    return calibration(reading.decoded.chance, row.answer, len(row.options), reading.named)


def _logistic(
    scores: Sequence[float], right: Sequence[bool], prior: tuple[float, float]
) -> tuple[float, float]:
    inputs = np.column_stack([scores, np.ones(len(scores))])
    # A bound on the curvature makes every step an improvement, which Newton's own need not be.
    curvature = inputs.T @ inputs / 4 + _PRIOR_STRENGTH * np.eye(2)
    line = np.array(prior)
    for _ in range(500):
        errors = (1 + np.tanh(inputs @ line / 2)) / 2 - np.array(right, float)
        line -= np.linalg.solve(curvature, inputs.T @ errors + _PRIOR_STRENGTH * (line - prior))
    return round(float(line[0]), 4), round(float(line[1]), 4)


def measure_readings(
    rows: Sequence[Row], readings: Sequence[Reading], calibration: Calibration
) -> dict[str, float | None]:
    results = []
    for row, reading in zip(rows, readings, strict=True):
        confidence = _confidence(calibration, row, reading)
        fitted = reading._replace(confidence=confidence) if reading.by_network else reading
        text = normalise(row.answer)
        results.append(to_result(fitted, row.options, row.answer, text, DEFAULT_THRESHOLD))
    return measure(rows, results)
