"""`ChoiceInferer`: which options does a customer's reply choose?"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import groupby, islice
from numbers import Real
from typing import Any

from reverseqa_sdk.confidence import DEFAULT_THRESHOLD
from reverseqa_sdk.errors import InvalidInputError
from reverseqa_sdk.questions import (
    MAX_ANSWER_CHARACTERS,
    Option,
    check_options,
    check_text,
    parse_question,
)
from reverseqa_sdk.reader import Model, Reading
from reverseqa_sdk.results import ChoiceResult, Span
from reverseqa_sdk.runtime.backend import open_backend, resolve_device
from reverseqa_sdk.runtime.folder import ModelDir, UCINetFolder, open_ucinet
from reverseqa_sdk.text.mention import Kind, Mention
from reverseqa_sdk.text.mentions import distinctive
from reverseqa_sdk.text.normalise import Normalised, normalise
from reverseqa_sdk.workers import run_all

Options = Sequence[str | Option] | None
Item = tuple[str, tuple[str | Option, ...], str]
_TASK_REPLIES = {True: 16, False: 512}  # on a CPU, and on a GPU


class ChoiceInferer:
    """Infers a label for each option. Safe to share between threads, to fork and to pickle."""

    def __init__(
        self,
        model_dir: ModelDir = None,
        device: str = "cpu",
        threads: int = 1,
        *,
        threshold: float = DEFAULT_THRESHOLD,
    ) -> None:
        """`threads` share a batch. A result `is_confident` from a confidence of `threshold`."""
        if type(threads) is not int or threads < 1:
            raise InvalidInputError(f"threads must be a whole number from 1 up, not {threads!r}.")
        if not isinstance(threshold, Real) or not 0 <= threshold <= 1:
            raise InvalidInputError(f"threshold must be a number from 0 to 1, not {threshold!r}.")
        self.device: str = resolve_device(device)
        self.threshold: float = float(threshold)
        folder = open_ucinet(model_dir)
        self._arguments: tuple[Any, ...] = (
            None if model_dir is None else folder.path,
            device,
            threads,
        )
        self._threads: int = threads
        self._model: Model = _load_model(folder, self.device)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), threshold=self.threshold), self._arguments

    def infer(self, question: str, options: Options, answer: str) -> ChoiceResult:
        """Label each option from `answer`. With no options, label the question yes or no."""
        return self._infer([_checked(question, options, answer)])[0]

    def infer_batch(self, items: Iterable[tuple[str, Options, str]]) -> list[ChoiceResult]:
        """`infer` for each (question, options, answer), with the same results as single calls."""
        if not isinstance(items, Iterable):
            raise InvalidInputError("infer_batch takes a list of (question, options, answer).")
        checked: list[Item] = []
        for index, item in enumerate(items):
            try:
                if isinstance(item, str) or not isinstance(item, Sequence) or len(item) != 3:
                    raise InvalidInputError("Expected (question, options, answer).")
                checked.append(_checked(*item))
            except InvalidInputError as error:
                raise InvalidInputError(f"Item {index}: {error}") from error
        results: list[Any] = [None] * len(checked)

        def run(indexes: list[int]) -> Iterable[tuple[int, ChoiceResult]]:
            return zip(indexes, self._infer([checked[index] for index in indexes]), strict=True)

        def keep(done: Iterable[tuple[int, ChoiceResult]]) -> None:
            for index, result in done:
                results[index] = result

        run_all(run, _tasks(checked, _TASK_REPLIES[self.device == "cpu"]), keep, self._threads)
        return results

    async def ainfer(self, question: str, options: Options, answer: str) -> ChoiceResult:
        """`infer` on a worker thread, so that the event loop stays free."""
        import asyncio

        return await asyncio.to_thread(self.infer, question, options, answer)

    def _infer(self, items: Sequence[Item]) -> list[ChoiceResult]:
        """For replies to one question."""
        texts = [normalise(answer) for _, _, answer in items]
        reader = self._model.reader(parse_question(*items[0][:2]))
        readings = reader.read([text.text for text in texts])
        return [
            to_result(reading, options, answer, text, self.threshold)
            for reading, (_, options, answer), text in zip(readings, items, texts, strict=True)
        ]


@lru_cache(maxsize=4)
def _load_model(folder: UCINetFolder, device: str) -> Model:
    backend = open_backend(folder, device)
    return Model(backend, folder.tokenizer, folder.architecture, folder.calibration)


def _checked(question: str, options: Options, answer: str) -> Item:
    listed = check_options(options)
    parse_question(question, listed)
    return question, listed, check_text("The answer", answer, MAX_ANSWER_CHARACTERS)


def _tasks(items: Sequence[Item], size: int) -> Iterator[list[int]]:
    """The items' indexes, question by question, so that each is encoded only once."""
    order = sorted(range(len(items)), key=lambda index: hash(items[index][:2]))
    for _, group in groupby(order, lambda index: items[index][:2]):
        while task := list(islice(group, size)):
            yield task


def to_result(
    reading: Reading,
    options: tuple[str | Option, ...],
    answer: str,
    text: Normalised,
    threshold: float,
) -> ChoiceResult:
    labels = reading.decoded.labels
    spans: list[Span | None] = [None] * len(labels)
    for mention in sorted(distinctive(reading.mentions), key=_strength):
        start, end = text.original_span(mention.start, mention.end)
        spans[mention.option] = Span(start, end, answer[start:end])
    return ChoiceResult(
        options,
        labels,
        reading.decoded.probabilities,
        tuple(spans),
        reading.confidence,
        reading.confidence >= threshold,
        reading.indifferent,
    )


def _strength(mention: Mention) -> tuple[bool, bool, float, int]:
    return mention.kind == Kind.NAME, mention.kind != Kind.INDEX, mention.share, mention.start
