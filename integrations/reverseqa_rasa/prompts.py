"""Find, in a tracker's events, the question that the latest message answers."""

from collections.abc import Iterator, Sequence
from typing import Any

import attrs

Event = dict[str, Any]
Button = dict[str, Any]

# A follow-up keeps the first question and the slot's state under this key of its bot event's
# metadata. That puts them in the tracker, where any worker finds them, without an extra slot.
METADATA_KEY = "reverseqa"


@attrs.frozen
class Prompt:
    """A question as it was first asked, and how far its follow-ups have got."""

    question: str = ""
    buttons: tuple[Button, ...] = ()
    slot: str | None = None  # known where a form or a follow-up asked
    state: dict[str, Any] | None = None
    response: str | None = None  # its name in the domain, such as utter_ask_cabin
    last_action: str | None = None  # the one after which the bot listened

    def to_metadata(self, slot: str, state: dict[str, Any] | None) -> dict[str, Any]:
        kept = {"question": self.question, "buttons": list(self.buttons)}
        return {METADATA_KEY: {**kept, "slot": slot, "state": state}}


def standing_prompt(events: Sequence[Event]) -> Prompt:
    """What the bot asked before the latest user event.

    Reverted events count too: the customer has seen them, and positions refer to what was seen.
    """
    for turn in _earlier_turns(events):
        prompt = _prompt(turn)
        # A fallback says sorry and reverts its turn, which leaves the earlier question standing.
        if prompt.slot or prompt.buttons or not _of_type("rewind", turn):
            return prompt
    return Prompt()


def _earlier_turns(events: Sequence[Event]) -> Iterator[Sequence[Event]]:
    """The runs of events between user messages, newest first, back to the session's start."""
    end = None
    for index in reversed(range(len(events))):
        kind = events[index]["event"]
        if kind in ("user", "restart", "session_started"):
            if end is not None:
                yield events[index + 1 : end]
            if kind != "user":
                return
            end = index
    yield events[: end or 0]


def _prompt(turn: Sequence[Event]) -> Prompt:
    actions = [each["name"] for each in _of_type("action", turn) if each["name"] != "action_listen"]
    last_action = actions[-1] if actions else None
    messages = _of_type("bot", turn)
    asking = [message for message in messages if _asks(message)]
    slot = None
    for index, event in enumerate(turn):
        if event["event"] == "slot" and event["name"] == "requested_slot":
            slot = event["value"]
            # All that a form says after this event is its question.
            if slot and (asked := _of_type("bot", turn[index:])):
                messages, asking = asked, [message for message in asked if _buttons(message)]
    texts = [message for message in messages if message.get("text")]
    if not asking and not texts:
        return Prompt(slot=slot, last_action=last_action)
    message = (asking or texts)[-1]
    if kept := _metadata(message).get(METADATA_KEY):
        buttons = tuple(kept["buttons"])
        return Prompt(kept["question"], buttons, kept["slot"], kept["state"], None, last_action)
    question = message.get("text") or (texts[-1]["text"] if texts else "")
    response = _metadata(message).get("utter_action")
    return Prompt(question, _buttons(message), slot, None, response, last_action)


def _asks(message: Event) -> bool:
    response = _metadata(message).get("utter_action") or ""
    return response != "utter_default" and bool(
        METADATA_KEY in _metadata(message)
        or _buttons(message)
        or response.startswith("utter_ask_")
        or (message.get("text") or "").rstrip().endswith(("?", "？"))
    )


def _of_type(kind: str, events: Sequence[Event]) -> list[Event]:
    return [event for event in events if event["event"] == kind]


def _metadata(message: Event) -> dict[str, Any]:
    return message.get("metadata") or {}


def _buttons(message: Event) -> tuple[Button, ...]:
    data = message.get("data") or {}
    return tuple(data.get("buttons") or data.get("quick_replies") or ())
