"""Look-up does not fall below what docs/side-questions.md reports, less a small margin."""

import pytest

from benchmarks.side_questions import ALIASES, fact_figures, faq_figures
from tests.test_quality import DATA

FOLDER = DATA / "side_questions"
pytestmark = pytest.mark.skipif(
    not FOLDER.exists(), reason="needs the test splits: set REVERSEQA_DATA to their folder"
)


def test_the_faq_keeps_its_floors():
    found = faq_figures(FOLDER, "test")
    assert found["top-1"] >= 72
    assert found["answered rightly"] >= 45
    assert found["answers right"] >= 90


@pytest.mark.parametrize(("aliases", "floor"), [(None, 86), (ALIASES, 87)])
def test_the_facts_keep_their_floors(aliases, floor):
    found = fact_figures(FOLDER, "test", aliases)
    assert found["right"] >= floor
    assert found["wrong"] <= 1
