"""Measure a model on labelled rows, and report on it."""

from reverseqa_sdk.evaluation.intervals import Interval
from reverseqa_sdk.evaluation.misreadings import write_errors
from reverseqa_sdk.evaluation.report import write_report
from reverseqa_sdk.evaluation.scoring import Evaluation, evaluate
from reverseqa_sdk.evaluation.thresholds import Point, Suggestion

__all__ = [
    "Evaluation",
    "Interval",
    "Point",
    "Suggestion",
    "evaluate",
    "write_errors",
    "write_report",
]
