"""What both actions do: turn the latest message into an outcome, and ask the follow-up."""

import asyncio
import logging
import traceback
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import Any

import attrs
from rasa_sdk.events import SlotSet
from rasa_sdk.executor import CollectingDispatcher
from rasa_sdk.forms import REQUESTED_SLOT, ValidationAction
from rasa_sdk.interfaces import Tracker
from rasa_sdk.types import DomainDict

from reverseqa_rasa.payloads import parse_payload
from reverseqa_rasa.prompts import Event, Prompt
from reverseqa_rasa.questions import Declared, Question
from reverseqa_sdk import (
    ChoiceInferer,
    ChoiceSlot,
    ConfirmSlot,
    InvalidInputError,
    Outcome,
    ReverseQAError,
    Slot,
    Status,
)

logger = logging.getLogger("reverseqa_rasa")

Declarations = Mapping[str, Declared] | Sequence[Slot]
_SETTINGS = sorted({*attrs.fields_dict(ChoiceSlot), *attrs.fields_dict(ConfirmSlot)} - {"name"})


class ReplyReader(ValidationAction, ABC):
    """Abstract, as are its two subclasses: the action server instantiates every other action."""

    slots: Declarations = ()
    ignored_intents: Collection[str] = ("cancel", "stop")
    inferer: ChoiceInferer | None = None
    knowledge: Any = None  # for every slot that has none of its own

    def __init__(self) -> None:
        # A mistyped setting or a missing model should stop the start, not a conversation.
        declared = [each for each in _by_name(self.slots).values() if isinstance(each, Mapping)]
        for knowledge in (self.knowledge, *(each.get("knowledge") for each in declared)):
            ConfirmSlot("check", "", knowledge=knowledge)  # loads its files, which stay cached
        if self.inferer is None:
            self.inferer = _bundled_inferer()

    @abstractmethod
    def name(self) -> str: ...

    def declared_slots(self, tracker: Tracker) -> Declarations:
        """Override this where the declarations depend on the conversation."""
        return self.slots

    async def on_exhausted(
        self,
        outcome: Outcome,
        dispatcher: CollectingDispatcher,
        tracker: Tracker,
        domain: DomainDict,
    ) -> list[Event]:
        """Runs in place of the follow-up once the attempts are used up. Override to hand over."""
        return []

    async def run(
        self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: DomainDict
    ) -> list[Event]:
        question = self._answered(tracker, domain)
        outcome = await self._read(question, tracker) if question else None
        if question is None or outcome is None:
            return await super().run(dispatcher, tracker, domain)
        name = question.name
        if outcome.side_answer:
            dispatcher.utter_message(text=outcome.side_answer.text)
        if outcome.filled:
            tracker.add_slots([SlotSet(name, outcome.value)])
            return await super().run(dispatcher, tracker, domain)

        # An entity mapping finds "morning" in "not the morning": that must not stand.
        _withdraw(name, tracker)
        events = [SlotSet(name, None), *await super().run(dispatcher, tracker, domain)]
        if _moves_on(events, name):
            return events
        if outcome.exhausted:
            return events + await self.on_exhausted(outcome, dispatcher, tracker, domain)
        return events + self._follow_up(question, outcome, dispatcher, tracker)

    @abstractmethod
    def _answered(self, tracker: Tracker, domain: DomainDict) -> Question | None:
        """The question that the latest message answers, if it is this action's to read."""

    def _follow_up(
        self,
        question: Question,
        outcome: Outcome,
        dispatcher: CollectingDispatcher,
        tracker: Tracker,
    ) -> list[Event]:
        dispatcher.utter_message(
            text=outcome.follow_up,
            buttons=question.buttons_for(outcome.options),
            **question.prompt.to_metadata(question.name, outcome.state),
        )
        return []

    def _question(
        self, name: str, prompt: Prompt, tracker: Tracker, domain: DomainDict
    ) -> Question:
        entry = domain.get("slots", {}).get(name, {})
        return Question(name, prompt, entry, _by_name(self.declared_slots(tracker)).get(name))

    async def _read(self, question: Question, tracker: Tracker) -> Outcome | None:
        """None leaves the message to Rasa, or to the builder's own `extract_<slot>`."""
        if (
            latest_intent(tracker) in self.ignored_intents
            or hasattr(self, f"extract_{question.name.replace('-', '_')}")
            or _is_external(tracker)
        ):
            return None
        try:
            return await asyncio.to_thread(self._resolve, question, tracker)
        except Exception as error:
            # Raising would leave the customer without a reply. Another library's error may quote
            # the customer, so only the SDK's own messages are logged.
            logger.error(
                "Could not read the reply for slot %r; asking again. %s\n%s",
                question.name,
                error if isinstance(error, ReverseQAError) else type(error).__name__,
                "".join(traceback.format_tb(error.__traceback__)),
            )
            return Outcome(question.name, Status.UNCLEAR, follow_up=question.prompt.question)

    def _resolve(self, question: Question, tracker: Tracker) -> Outcome | None:
        if not question.is_choice:
            return None
        extracted = tracker.slots_to_validate().get(question.name)  # by another mapping
        if extracted is not None and not question.is_closed and question.accept(extracted) is None:
            return None
        text = tracker.latest_message.get("text")
        is_click, value = _click(question, text or "", latest_intent(tracker))
        if is_click and value is None:
            return None
        if is_click and (value := question.accept(value)) is not None:
            return Outcome(question.name, Status.FILLED, value)
        inferer = self.inferer or _bundled_inferer()
        slot = question.slot()
        if self.knowledge is not None and not slot.knowledge:
            slot = attrs.evolve(slot, knowledge=self.knowledge)
        return slot.resolve(inferer, None if is_click else text, question.prompt.state)


def latest_intent(tracker: Tracker) -> str | None:
    name: str | None = (tracker.latest_message.get("intent") or {}).get("name")
    return name


def _click(question: Question, text: str, intent: str | None) -> tuple[bool, Any]:
    """Whether the message is a click, and the value that it gives the slot, if any."""
    for key in ("payload", "title"):  # some channels send a button's title
        buttons = question.prompt.buttons
        same = [each for each in buttons if str(each.get(key) or "").lower() == text.lower()]
        if text and len(same) == 1:
            value = question.value_of(same[0])
            if value is not None or parse_payload(str(same[0].get("payload"))):
                return True, value
    payload = parse_payload(text)
    # Text that merely starts with a slash is still text: Rasa found no such intent.
    if payload and payload.intent in (None, intent):
        return True, payload.value_for(question.name, question.entry)
    return False, None


def _is_external(tracker: Tracker) -> bool:
    """Whether a reminder or the HTTP API triggered this turn."""
    latest = [event for event in tracker.events if event["event"] == "user"][-1:]
    return any((event.get("metadata") or {}).get("is_external") for event in latest)


def _withdraw(name: str, tracker: Tracker) -> None:
    """Take a slot out of the candidates for validation, which are the trailing slot events."""
    candidates = tracker.slots_to_validate()
    while tracker.events and tracker.events[-1]["event"] == "slot":
        tracker.events.pop()
    tracker.add_slots([SlotSet(key, value) for key, value in candidates.items() if key != name])
    tracker.slots[name] = None


def _moves_on(events: list[Event], name: str) -> bool:
    """Whether the builder's own validation filled the slot, requested another or ended the form."""
    slots = {event["name"]: event["value"] for event in events if event["event"] == "slot"}
    return slots[name] is not None or slots.get(REQUESTED_SLOT, name) != name


def _by_name(slots: Declarations) -> Mapping[str, Declared]:
    if isinstance(slots, Sequence) and all(isinstance(slot, Slot) for slot in slots):
        return {slot.name: slot for slot in slots}
    if not isinstance(slots, Mapping):
        raise InvalidInputError("slots must be a list of slots, or map slot names to settings.")
    for name, fields in slots.items():
        if not isinstance(fields, Slot) and (
            not isinstance(fields, Mapping) or fields.keys() - _SETTINGS
        ):
            raise InvalidInputError(
                f"Slot {name!r} must be a slot, or a mapping with only {', '.join(_SETTINGS)}."
            )
    return slots


@cache
def _bundled_inferer() -> ChoiceInferer:
    return ChoiceInferer()
