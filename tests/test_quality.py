"""The shipped model does not fall below what docs/accuracy.md reports, less a small margin."""

import os
from pathlib import Path

import pytest

from benchmarks import robustness
from corpus.sources import acceptance_rows
from reverseqa_sdk.rows import read_rows
from reverseqa_sdk.training.metrics import measure

DATA = Path(os.environ.get("REVERSEQA_DATA", Path(__file__).parents[2] / "shared" / "data"))
REPORTED = DATA / "behaviour" / "reported.test.jsonl"
needs_data = pytest.mark.skipif(
    not REPORTED.exists(), reason="needs the test splits: set REVERSEQA_DATA to their folder"
)


def figures(inferer, rows):
    return measure(rows, inferer.infer_batch((r.question, r.options, r.answer) for r in rows))


def test_the_acceptance_set_is_read_well_and_safely(inferer):
    found = figures(inferer, acceptance_rows())
    assert found["exact"] >= 93
    assert found["confident"] >= 75
    assert found["exact_when_confident"] >= 98
    assert found["confident_false_yes"] < 2


def test_shuffling_the_options_leaves_their_labels_alone(inferer):
    assert robustness.unmoved_by_shuffling(inferer, acceptance_rows()[::4]) >= 98


@needs_data
@pytest.mark.parametrize(
    ("name", "measure_name", "floor"),
    [
        ("antnet/mdata", "accuracy", 90),
        ("antnet/tdata", "accuracy", 81),
        ("circa/circa", "accuracy", 84.5),
        ("sgd/sgd_yesno", "accuracy", 96),
        ("sgd/sgd_choice", "accuracy", 91),
        ("behaviour/behaviour", "exact", 92),
    ],
)
def test_a_test_split_keeps_its_floor(inferer, name, measure_name, floor):
    assert figures(inferer, read_rows(DATA / f"{name}.test.jsonl"))[measure_name] >= floor


@needs_data
@pytest.mark.parametrize("line", range(14))
def test_a_fault_reported_against_other_frameworks_is_not_ours(inferer, line):
    row = read_rows(REPORTED)[line]
    assert inferer.infer(row.question, row.options, row.answer).labels == row.labels
