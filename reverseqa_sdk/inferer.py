"""`ChoiceInferer`: which options does a customer's reply choose?"""

import asyncio
import os
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from numbers import Real
from typing import Any

from reverseqa_sdk.confidence import DEFAULT_THRESHOLD
from reverseqa_sdk.errors import InvalidInputError
from reverseqa_sdk.questions import (
    MAX_ANSWER_CHARACTERS,
    Option,
    Question,
    check_options,
    check_text,
    parse_question,
)
from reverseqa_sdk.reader import Model, Reader, Reading
from reverseqa_sdk.results import ChoiceResult, Span
from reverseqa_sdk.runtime.backend import open_backend, resolve_device
from reverseqa_sdk.runtime.folder import ModelDir, UCINetFolder, open_ucinet
from reverseqa_sdk.text.mention import Kind, Mention
from reverseqa_sdk.text.mentions import distinctive
from reverseqa_sdk.text.normalise import Normalised, normalise

Options = Sequence[str | Option] | None
_REMEMBERED_QUESTIONS = 64

# A forked child inherits sessions without their threads, and would hang while closing them.
_inherited: list[object] = []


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
        """`threshold` is the confidence from which a result `is_confident`."""
        if type(threads) is not int or threads < 1:
            raise InvalidInputError(f"threads must be a whole number from 1 up, not {threads!r}.")
        if not isinstance(threshold, Real) or not 0 <= threshold <= 1:
            raise InvalidInputError(f"threshold must be a number from 0 to 1, not {threshold!r}.")
        self.device: str = resolve_device(device)
        self.threshold: float = float(threshold)
        self._folder: UCINetFolder = open_ucinet(model_dir)
        self._arguments: tuple[Any, ...] = (
            None if model_dir is None else self._folder.path,
            device,
            threads,
        )
        self._threads: int = threads
        self._open()

    def _open(self) -> None:
        self._model = _load_model(self._folder, self.device, self._threads, self._owner())
        self._readers = lru_cache(_REMEMBERED_QUESTIONS)(partial(Reader, self._model))
        self._opened_by = self._owner()

    def _owner(self) -> int | None:
        """The process that the model belongs to. One without threads can be shared after a fork."""
        return os.getpid() if self._threads > 1 else None

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), threshold=self.threshold), self._arguments

    def infer(self, question: str, options: Options, answer: str) -> ChoiceResult:
        """Label each option from `answer`. With no options, label the question yes or no."""
        return self._infer(*_checked(question, options, answer))

    def infer_batch(self, items: Iterable[tuple[str, Options, str]]) -> list[ChoiceResult]:
        """`infer` for each (question, options, answer), with the same results as single calls."""
        if not isinstance(items, Iterable):
            raise InvalidInputError("infer_batch takes a list of (question, options, answer).")
        checked = []
        for index, item in enumerate(items):
            try:
                if isinstance(item, str) or not isinstance(item, Sequence) or len(item) != 3:
                    raise InvalidInputError("Expected (question, options, answer).")
                checked.append(_checked(*item))
            except InvalidInputError as error:
                raise InvalidInputError(f"Item {index}: {error}") from error
        # In order of question, so that each is encoded once however many there are.
        order = sorted(range(len(checked)), key=lambda index: checked[index][0])
        results = {index: self._infer(*checked[index]) for index in order}
        return [results[index] for index in range(len(checked))]

    async def ainfer(self, question: str, options: Options, answer: str) -> ChoiceResult:
        """`infer` on a worker thread, so that the event loop stays free."""
        return await asyncio.to_thread(self.infer, question, options, answer)

    def _infer(
        self, question: Question, options: tuple[str | Option, ...], answer: str
    ) -> ChoiceResult:
        if self._opened_by != self._owner():
            self._open()
        text = normalise(answer)
        reading = self._readers(question).read(text.text)
        return to_result(reading, options, answer, text, self.threshold)


@lru_cache(maxsize=4)
def _load_model(folder: UCINetFolder, device: str, threads: int, owner: int | None) -> Model:
    backend = open_backend(folder, device, threads)
    if owner is not None:
        _inherited.append(backend)
    return Model(backend, folder.tokenizer, folder.architecture.option_slots, folder.calibration)


def _checked(
    question: str, options: Options, answer: str
) -> tuple[Question, tuple[str | Option, ...], str]:
    listed = check_options(options)
    parsed = parse_question(question, listed)
    return parsed, listed, check_text("The answer", answer, MAX_ANSWER_CHARACTERS)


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
        tuple(map(tuple, reading.decoded.probabilities.tolist())),
        tuple(spans),
        reading.confidence,
        reading.confidence >= threshold,
        reading.indifferent,
    )


def _strength(mention: Mention) -> tuple[bool, bool, float, int]:
    return mention.kind == Kind.NAME, mention.kind != Kind.INDEX, mention.share, mention.start
