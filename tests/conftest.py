import pytest
from hypothesis import settings

from reverseqa_sdk import ChoiceInferer, ChoiceResult, Label, Span

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def inferer():
    return ChoiceInferer()


class ScriptedInferer:
    """Reads its labels from the reply, so that slot logic is tested apart from the model.

    A reply holds one digit for each option asked about, and may hold the words "any"
    (indifferent), "unsure" (not confident) and "fairly" (confident, but only just). Any other
    reply is all uncertain. An option that the reply spells out gets a span.
    """

    def __init__(self):
        self.calls = []

    def infer(self, question, options, answer):
        options = tuple(options or ())
        self.calls.append((question, tuple(map(str, options)), answer))
        count, words = len(options) or 1, answer.split()
        digits = next((word for word in words if set(word) <= set("012")), "2" * count)
        assert len(digits) == count, f"{answer!r} does not fit {options}"
        labels = tuple(Label(int(digit)) for digit in digits)
        confidence = 0.6 if "unsure" in words else 0.92 if "fairly" in words else 0.999
        starts = [(answer.find(str(option)), str(option)) for option in options]
        spans = [Span(at, at + len(text), text) if at >= 0 else None for at, text in starts]
        return ChoiceResult(
            options,
            labels,
            tuple(tuple(float(label == each) for each in Label) for label in labels),
            tuple(spans or [None]),
            confidence,
            confidence >= 0.9,
            "any" in words,
        )


@pytest.fixture
def scripted():
    return ScriptedInferer()
