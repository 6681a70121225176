"""Run a model over labelled rows, and hold what it read beside what was meant."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable

import attrs

from reverseqa_sdk.errors import InvalidInputError
from reverseqa_sdk.evaluation import intervals, thresholds
from reverseqa_sdk.evaluation.intervals import Interval, Reading
from reverseqa_sdk.evaluation.thresholds import DEFAULT_TARGET, Point, Suggestion
from reverseqa_sdk.inferer import ChoiceInferer
from reverseqa_sdk.results import ChoiceResult
from reverseqa_sdk.rows import Row, read_rows
from reverseqa_sdk.training.metrics import confusion, measure

_BATCH = 200


@attrs.frozen(repr=False)  # a repr would hold the customers' words
class Evaluation:
    """Rows, and the result for each. Measures are in percent."""

    rows: tuple[Row, ...]
    results: tuple[ChoiceResult, ...]
    threshold: float

    @property
    def readings(self) -> list[Reading]:
        return list(zip(self.rows, self.results, strict=True))

    def figures(self) -> dict[str, float | None]:
        return measure(self.rows, self.results)

    def intervals(self, seed: int = 0) -> dict[str, Interval]:
        """95% intervals, for the measures that enough questions bear on."""
        return intervals.bootstrap(self.readings, seed)

    def confusion(self) -> list[list[int]]:
        """Counts of labels: a list for each true label, with a place for each predicted one."""
        counts = confusion(self.rows, [result.labels for result in self.results])
        return [list(map(int, true)) for true in counts]

    def curve(self) -> list[Point]:
        """Precision and coverage at each threshold, in hundredths, that some reply reaches."""
        return thresholds.curve(
            [result.confidence for result in self.results],
            [row.labels == result.labels for row, result in self.readings],
        )

    def suggest_threshold(self, target: float = DEFAULT_TARGET) -> Suggestion:
        return thresholds.suggest(self.curve(), target)

    def errors(self) -> list[Reading]:
        """The misread rows with their results, the most confident first."""
        wrong = [(row, result) for row, result in self.readings if row.labels != result.labels]
        return sorted(wrong, key=lambda reading: -reading[1].confidence)

    def by_kind(self) -> dict[str, "Evaluation"]:
        kinds = defaultdict(list)
        for row, result in self.readings:
            if row.kind:
                kinds[row.kind].append((row, result))
        parts = {}
        for kind in sorted(kinds):
            rows, results = zip(*kinds[kind], strict=True)
            parts[kind] = Evaluation(rows, results, self.threshold)
        return parts


def evaluate(
    rows: str | os.PathLike[str] | Iterable[Row],
    inferer: ChoiceInferer | None = None,
    progress: Callable[[int], object] | None = None,
) -> Evaluation:
    """Read labelled rows, or a file of them. `progress` is told how many are done so far."""
    listed = tuple(read_rows(os.fspath(rows)) if isinstance(rows, str | os.PathLike) else rows)
    if not listed:
        raise InvalidInputError("There are no rows to evaluate.")
    for index, row in enumerate(listed):
        if not isinstance(row, Row) or len(row.labels) != (len(row.options) or 1):
            raise InvalidInputError(f"Item {index} must be a Row with a label for each option.")
    inferer = inferer or ChoiceInferer()
    # In order of question, so that batching does not make the model encode one again.
    order = sorted(range(len(listed)), key=lambda index: listed[index].question)
    results: dict[int, ChoiceResult] = {}
    for start in range(0, len(order), _BATCH):
        batch = order[start : start + _BATCH]
        asked = [(listed[i].question, listed[i].options, listed[i].answer) for i in batch]
        results.update(zip(batch, inferer.infer_batch(asked), strict=True))
        if progress:
            progress(len(results))
    return Evaluation(listed, tuple(results[i] for i in range(len(listed))), inferer.threshold)
