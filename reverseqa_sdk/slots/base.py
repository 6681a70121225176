"""What choice slots and confirmation slots have in common."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any

import attrs

from reverseqa_sdk.errors import InvalidInputError
from reverseqa_sdk.inferer import ChoiceInferer
from reverseqa_sdk.questions import MAX_ANSWER_CHARACTERS, MAX_QUESTION_CHARACTERS, check_text
from reverseqa_sdk.slots.outcome import Outcome, Progress, State
from reverseqa_sdk.slots.wording import check_wording


def requires(test: Callable[[Any], bool], expected: str) -> Callable[[Any, Any, Any], None]:
    """An attrs validator that raises `InvalidInputError`."""

    def validate(_: Any, field: Any, value: Any) -> None:
        if not test(value):
            raise InvalidInputError(f"{field.name} must be {expected}, not {value!r}.")

    return validate


def at_least(lowest: int) -> Callable[[Any, Any, Any], None]:
    return requires(lambda n: type(n) is int and n >= lowest, f"a whole number from {lowest} up")


IS_FLAG = requires(lambda value: isinstance(value, bool), "true or false")


def _question(text: str) -> str:
    return check_text("The question", text, MAX_QUESTION_CHARACTERS)


@attrs.frozen
class Slot(ABC):
    """A slot holds no conversation state, so one can serve every conversation."""

    name: str = attrs.field(validator=requires(lambda n: isinstance(n, str) and bool(n), "a name"))
    question: str = attrs.field(converter=_question)
    max_attempts: int = attrs.field(default=3, kw_only=True, validator=at_least(1))
    wording: Mapping[str, str] = attrs.field(
        factory=dict, kw_only=True, converter=check_wording, hash=False
    )

    def resolve(
        self, inferer: ChoiceInferer, answer: str | None, state: State | None = None
    ) -> Outcome:
        """Read a reply. `state` is that of the previous outcome, or None for the first reply.

        A message with no text, or with more than the inferer reads, is unclear.
        """
        if answer is not None and not isinstance(answer, str):
            raise InvalidInputError(f"The answer must be a str, not {type(answer).__name__}.")
        progress = Progress.from_state(self.name, state)
        readable = answer if answer and len(answer) <= MAX_ANSWER_CHARACTERS else None
        outcome = self._read(inferer, readable, progress)
        if outcome.filled:
            return outcome
        progress = Progress(progress.attempts + 1, tuple(map(str, outcome.options)))
        exhausted = progress.attempts >= self.max_attempts
        return attrs.evolve(outcome, state=progress.to_state(self.name), exhausted=exhausted)

    async def aresolve(
        self, inferer: ChoiceInferer, answer: str | None, state: State | None = None
    ) -> Outcome:
        """`resolve` on a worker thread, so that the event loop stays free."""
        return await asyncio.to_thread(self.resolve, inferer, answer, state)

    @abstractmethod
    def _read(self, inferer: ChoiceInferer, answer: str | None, progress: Progress) -> Outcome: ...
