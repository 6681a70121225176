"""One customer's conversation: replies in, event names and slot values out."""

import copy
import json
from collections.abc import Iterable, Mapping
from typing import Any

import attrs

from reverseqa_fsm.events import EventNames
from reverseqa_sdk import ChoiceInferer, ChoiceSlot, InvalidInputError, Outcome, Slot

STATE_VERSION = 1


@attrs.frozen
class Turn:
    """What one reply did."""

    event: str
    outcome: Outcome
    prompt: str | None  # the question to put next, if there is one

    @property
    def value(self) -> Any:
        return self.outcome.value

    @property
    def side_answer(self) -> str | None:
        """The answer to the customer's own question, to say before `prompt`."""
        answer = self.outcome.side_answer
        return None if answer is None else answer.text


class Conversation:
    """Cheap to build: make one for each customer, or for each turn from a saved `state`."""

    def __init__(
        self,
        slots: Iterable[Slot] | Mapping[str, Slot],
        inferer: ChoiceInferer,
        state: Mapping[str, Any] | None = None,
        *,
        events: Mapping[str, str] | None = None,
        knowledge: Any = None,
    ) -> None:
        """`knowledge` goes to every slot that has none of its own."""
        self.slots = _by_name(slots)
        for name, slot in self.slots.items():
            if knowledge is not None and not slot.knowledge:
                self.slots[name] = attrs.evolve(slot, knowledge=knowledge)
        self.events = EventNames({} if events is None else events, self.slots)
        self._inferer = inferer
        self.values: dict[str, Any] = {}
        self._asking: str | None = None
        self._progress: dict[str, Any] | None = None
        if state is not None and state != {}:
            self._restore(state)

    @property
    def asking(self) -> str | None:
        """The slot that the next reply is for."""
        return self._asking

    @property
    def state(self) -> dict[str, Any]:
        """A JSON snapshot, from which any worker can serve the next turn."""
        fields = {"asking": self._asking, "progress": self._progress, "values": self.values}
        return {"version": STATE_VERSION, **copy.deepcopy(fields)}

    def ask(self, name: str) -> str:
        """Start a slot afresh, without its old value or narrowed list, and return its question."""
        question = self._slot(name).question
        self.values.pop(name, None)
        self._asking, self._progress = name, None
        return question

    def drop_question(self) -> None:
        """Stop waiting for a reply. The values stay."""
        self._asking = self._progress = None

    def reply(self, text: str | None) -> Turn:
        """Read the reply to the last question or follow-up."""
        slot = self._open_slot()
        return self._record(slot, slot.resolve(self._inferer, text, self._progress))

    async def areply(self, text: str | None) -> Turn:
        """`reply` with inference on a worker thread, so that the event loop stays free."""
        slot = self._open_slot()
        return self._record(slot, await slot.aresolve(self._inferer, text, self._progress))

    def _record(self, slot: Slot, outcome: Outcome) -> Turn:
        event = self.events.of(slot, outcome)
        if outcome.filled:
            self.values[slot.name] = outcome.value
        if outcome.filled or outcome.exhausted:
            self.drop_question()
            return Turn(event, outcome, None)
        self._progress = outcome.state
        return Turn(event, outcome, outcome.follow_up)

    def _open_slot(self) -> Slot:
        if self._asking is None:
            raise InvalidInputError("No question is waiting for a reply. Call ask() first.")
        return self._slot(self._asking)

    def _slot(self, name: str) -> Slot:
        if name not in self.slots:
            raise InvalidInputError(f"There is no slot {name!r}. Use {', '.join(self.slots)}.")
        return self.slots[name]

    def _restore(self, state: Mapping[str, Any]) -> None:
        try:
            newer = state["version"] > STATE_VERSION
            if not newer:
                self._asking, self._progress = state["asking"], copy.deepcopy(state["progress"])
                self.values = copy.deepcopy({**state["values"]})
        except (KeyError, TypeError) as error:
            raise InvalidInputError("state must be a conversation's state, or None.") from error
        if newer:
            raise InvalidInputError(
                "This state was written by a newer release. Upgrade reverseqa-sdk."
            )


def _by_name(slots: Iterable[Slot] | Mapping[str, Slot]) -> dict[str, Slot]:
    if not isinstance(slots, Iterable):
        raise InvalidInputError("slots must be a list of slots, or the result of load_slots.")
    named: dict[str, Slot] = {}
    for slot in slots.values() if isinstance(slots, Mapping) else slots:
        if not isinstance(slot, Slot):
            raise InvalidInputError(
                f"Expected a slot, not {type(slot).__name__}. Pass declarations through load_slots."
            )
        if slot.name in named:
            raise InvalidInputError(f"Two slots are called {slot.name!r}. Rename one.")
        if isinstance(slot, ChoiceSlot) and not _is_json([each.value for each in slot.options]):
            raise InvalidInputError(
                f"Slot {slot.name!r} has an option value that would not survive JSON. "
                "Use strings, numbers, booleans, lists and dicts."
            )
        named[slot.name] = slot
    return named


def _is_json(values: list[Any]) -> bool:
    try:
        return bool(json.loads(json.dumps(values, allow_nan=False)) == values)
    except (TypeError, ValueError):
        return False
