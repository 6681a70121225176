"""What a reply did to a slot, and the state that carries a slot from turn to turn."""

from collections.abc import Mapping
from enum import Enum
from typing import TYPE_CHECKING, Any

import attrs

from reverseqa_sdk.errors import InvalidInputError
from reverseqa_sdk.questions import Option
from reverseqa_sdk.results import ChoiceResult

if TYPE_CHECKING:
    from reverseqa_sdk.knowledge import Answer

STATE_VERSION = 1
State = Mapping[str, Any]


class Status(str, Enum):
    FILLED = "filled"
    SEVERAL_FIT = "several_fit"
    NARROWED = "narrowed"
    DECLINED = "declined"
    UNCLEAR = "unclear"
    SIDE_QUESTION = "side_question"


@attrs.frozen
class Outcome:
    """`value` is set only when filled; `follow_up` and `state` only when not."""

    slot: str
    status: Status
    value: Any = None
    options: tuple[Option, ...] = ()  # those filled in, or those that `follow_up` offers
    follow_up: str | None = None
    state: dict[str, Any] | None = None  # JSON; pass it back with the reply to `follow_up`
    exhausted: bool = False  # the attempts are used up: hand over instead of asking again
    result: ChoiceResult | None = None  # None where the message was not given to the inferer
    side_answer: "Answer | None" = None  # to the customer's own question: say it first

    @property
    def filled(self) -> bool:
        return self.status is Status.FILLED


@attrs.frozen
class Progress:
    """The contents of a state. `options` holds the texts on offer; empty means all."""

    attempts: int = 0
    options: tuple[str, ...] = ()

    def to_state(self, slot: str) -> dict[str, Any]:
        return {
            "version": STATE_VERSION,
            "slot": slot,
            "attempts": self.attempts,
            "options": list(self.options),
        }

    @classmethod
    def from_state(cls, slot: str, state: State | None) -> "Progress":
        """Another slot's state says nothing about this one, which then starts afresh."""
        if state is None or state == {}:
            return cls()
        try:
            newer = state["version"] > STATE_VERSION
            if not newer:
                progress = cls(int(state["attempts"]), tuple(map(str, state["options"])))
                if progress.attempts < 0 or isinstance(state["options"], str):
                    raise ValueError
                return progress if state["slot"] == slot else cls()
        except (KeyError, OverflowError, TypeError, ValueError) as error:
            raise InvalidInputError("state must be an earlier outcome's state, or None.") from error
        raise InvalidInputError("This state was written by a newer release. Upgrade reverseqa-sdk.")
