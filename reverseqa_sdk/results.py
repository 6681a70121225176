"""What an inference returns."""

from enum import IntEnum
from typing import Any

import attrs

from reverseqa_sdk.questions import Option


class Label(IntEnum):
    UNCHOSEN = 0  # for a yes/no question: no
    CHOSEN = 1  # yes
    UNCERTAIN = 2


@attrs.frozen
class Span:
    """Where a reply mentions an option: `text` is `answer[start:end]`."""

    start: int
    end: int
    text: str


@attrs.frozen(repr=False)
class ChoiceResult:
    """One entry per option in `labels`, `probabilities` and `spans`; a yes/no question has one."""

    options: tuple[str | Option, ...]
    labels: tuple[Label, ...]
    probabilities: tuple[tuple[float, float, float], ...]
    spans: tuple[Span | None, ...]
    confidence: float
    is_confident: bool
    indifferent: bool

    @property
    def chosen(self) -> tuple[str | Option, ...]:
        return self._labelled(Label.CHOSEN)

    @property
    def rejected(self) -> tuple[str | Option, ...]:
        return self._labelled(Label.UNCHOSEN)

    @property
    def uncertain(self) -> tuple[str | Option, ...]:
        return self._labelled(Label.UNCERTAIN)

    def _labelled(self, label: Label) -> tuple[str | Option, ...]:
        pairs = zip(self.options, self.labels, strict=False)
        return tuple(option for option, given in pairs if given == label)

    def to_dict(self) -> dict[str, Any]:
        """The result as JSON types, with options given by their text."""
        return {
            "options": list(map(str, self.options)),
            "labels": list(map(int, self.labels)),
            "chosen": list(map(str, self.chosen)),
            "rejected": list(map(str, self.rejected)),
            "uncertain": list(map(str, self.uncertain)),
            "probabilities": list(map(list, self.probabilities)),
            "spans": [span and attrs.asdict(span) for span in self.spans],
            "confidence": self.confidence,
            "is_confident": self.is_confident,
            "indifferent": self.indifferent,
        }

    def __repr__(self) -> str:
        # Spans stay out: a repr ends up in logs, and they hold the customer's words.
        if self.options:
            fields = self.to_dict()
            states = ("chosen", "rejected", "uncertain")
            parts = [f"{state}={fields[state]}" for state in states if fields[state]]
        else:
            parts = [("no", "yes", "uncertain")[self.labels[0]]]
        parts += ["indifferent=True"] * self.indifferent
        parts += [f"confidence={self.confidence:.2f}", f"is_confident={self.is_confident}"]
        return f"ChoiceResult({', '.join(parts)})"
