import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from reverseqa_sdk.decoding import Shape, decode, possible_shapes, shape_of


def logits(most_options, size):
    values = st.floats(-size, size)
    labels = st.integers(1, most_options).flatmap(lambda k: arrays(float, (k, 3), elements=values))
    return labels, arrays(float, len(Shape), elements=values)


@pytest.mark.parametrize(
    ("labels", "shape"),
    [
        ((1,), Shape.ALL),
        ((0, 0), Shape.NONE),
        ((2, 2, 2), Shape.UNSURE),
        ((0, 1, 0), Shape.ONE),
        ((1, 0, 1), Shape.SEVERAL),
        ((0, 2, 2), Shape.NARROWED),
        ((0, 0, 2), None),
        ((1, 2, 2), None),
    ],
)
def test_shapes_follow_the_label_rules(labels, shape):
    assert shape_of(labels) == shape


@given(*logits(100, 60))
def test_any_scores_decode_to_allowed_labels_and_proper_chances(labels, shapes):
    decoded = decode(labels, shapes)
    assert shape_of(decoded.labels) is not None
    assert np.sum(decoded.probabilities, 1) == pytest.approx(1, abs=1e-3)
    assert 0 < decoded.chance <= 1


@given(*logits(5, 4))
def test_decoding_equals_a_search_of_every_label_tuple(labels, shapes):
    count = len(labels)
    priors = np.exp(shapes[: possible_shapes(count)])
    tuples = [
        each for each in itertools.product(range(3), repeat=count) if shape_of(each) is not None
    ]
    weights = {each: np.exp(labels[range(count), each].sum()) for each in tuples}
    totals = {s: sum(w for t, w in weights.items() if shape_of(t) == s) for s in Shape}
    chances = {
        t: priors[shape_of(t)] / priors.sum() * w / totals[shape_of(t)] for t, w in weights.items()
    }
    marginals = sum(chance * np.eye(3)[list(each)] for each, chance in chances.items())

    decoded = decode(labels, shapes)

    assert decoded.chance == pytest.approx(max(chances.values()), abs=1e-5)
    assert chances[decoded.labels] == pytest.approx(decoded.chance, abs=1e-5)
    assert decoded.probabilities == pytest.approx(marginals, abs=1e-5)
