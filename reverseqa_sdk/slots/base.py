"""What choice slots and confirmation slots have in common."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import attrs

from reverseqa_sdk.errors import InvalidInputError
from reverseqa_sdk.inferer import ChoiceInferer
from reverseqa_sdk.questions import MAX_ANSWER_CHARACTERS, MAX_QUESTION_CHARACTERS, check_text
from reverseqa_sdk.slots.outcome import Outcome, Progress, State, Status
from reverseqa_sdk.slots.wording import check_wording

if TYPE_CHECKING:
    from reverseqa_sdk.knowledge import Knowledge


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


def _knowledge(given: Any) -> "tuple[Knowledge, ...]":
    if given is None or given == ():
        return ()
    from reverseqa_sdk.knowledge import load_knowledge  # only slots that have some pay for it

    return load_knowledge(given)


@attrs.frozen
class Slot(ABC):
    """A slot holds no conversation state, so one can serve every conversation."""

    name: str = attrs.field(validator=requires(lambda n: isinstance(n, str) and bool(n), "a name"))
    question: str = attrs.field(converter=_question)
    max_attempts: int = attrs.field(default=3, kw_only=True, validator=at_least(1))
    wording: Mapping[str, str] = attrs.field(
        factory=dict, kw_only=True, converter=check_wording, hash=False
    )
    knowledge: "tuple[Knowledge, ...]" = attrs.field(
        default=(), kw_only=True, converter=_knowledge, hash=False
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
        if self.knowledge and readable:
            from reverseqa_sdk.slots.side_questions import with_side_answer

            outcome = with_side_answer(self, inferer, readable, progress, outcome)
        if outcome.filled:
            return outcome
        counts = outcome.status is not Status.SIDE_QUESTION
        progress = Progress(progress.attempts + counts, tuple(map(str, outcome.options)))
        exhausted = counts and progress.attempts >= self.max_attempts
        return attrs.evolve(outcome, state=progress.to_state(self.name), exhausted=exhausted)

    async def aresolve(
        self, inferer: ChoiceInferer, answer: str | None, state: State | None = None
    ) -> Outcome:
        """`resolve` on a worker thread, so that the event loop stays free."""
        return await asyncio.to_thread(self.resolve, inferer, answer, state)

    def _ask_again(self, progress: Progress) -> Outcome:
        """The outcome of a side question: the slot stays as it was."""
        return Outcome(self.name, Status.SIDE_QUESTION, follow_up=self.question)

    @abstractmethod
    def _read(self, inferer: ChoiceInferer, answer: str | None, progress: Progress) -> Outcome: ...
