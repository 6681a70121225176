"""The name of the event that each outcome fires."""

from collections.abc import Collection, Mapping

from reverseqa_sdk import ConfirmSlot, InvalidInputError, Outcome, Slot, Status

EVENTS = (*(status.value for status in Status), "confirmed", "denied", "exhausted")


class EventNames:
    """`renamed` maps an event ("declined"), or one slot's ("cabin.declined"), to another name."""

    def __init__(self, renamed: Mapping[str, str], slots: Collection[str]) -> None:
        if not isinstance(renamed, Mapping):
            raise InvalidInputError("events must be a mapping, such as {'filled': 'advance'}.")
        known = {*EVENTS, *(f"{slot}.{event}" for slot in slots for event in EVENTS)}
        for key, name in renamed.items():
            if key not in known:
                raise InvalidInputError(
                    f"Unknown event {key!r}. Use one of {', '.join(EVENTS)}, "
                    "alone or after a slot's name and a dot."
                )
            if not isinstance(name, str) or not name:
                raise InvalidInputError(f"The event {key!r} needs a name, not {name!r}.")
        self._renamed = dict(renamed)

    def of(self, slot: Slot, outcome: Outcome) -> str:
        if outcome.exhausted:
            return self._name(slot, "exhausted")
        if outcome.filled and isinstance(slot, ConfirmSlot):
            # Never "filled": a machine that moves on at "filled" would book on a no.
            return self._name(slot, "confirmed" if outcome.value else "denied")
        return self._name(slot, outcome.status.value)

    def closing(self, slot: Slot) -> list[str]:
        """The events after which `slot` asks nothing more."""
        filled = ["confirmed", "denied"] if isinstance(slot, ConfirmSlot) else ["filled"]
        return [self._name(slot, event) for event in (*filled, "exhausted")]

    def _name(self, slot: Slot, event: str) -> str:
        return self._renamed.get(f"{slot.name}.{event}", self._renamed.get(event, event))
