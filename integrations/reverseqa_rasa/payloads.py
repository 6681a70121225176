"""Read button payloads: `/inform{"drink": "tea"}`, `/SetSlots(drink=tea)` and `/affirm`."""

import json
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

_SET_SLOTS = re.compile(r"/SetSlots\((.*)\)", re.DOTALL)
_INTENT = re.compile(r"/([^\s{@]+)(?:@[\d.]+)?\s*(\{.*\})?", re.DOTALL)
_YES_NO = {"affirm": True, "deny": False}


class Payload(NamedTuple):
    intent: str | None  # None for /SetSlots
    values: dict[str, Any]

    def value_for(self, name: str, declaration: Mapping[str, Any]) -> Any:
        """What this sets a slot to, or None. `declaration` is the slot's entry in the domain."""
        if name in self.values:
            return self.values[name]
        for mapping in declaration.get("mappings") or ():
            if mapping.get("type") == "from_entity" and mapping.get("entity") in self.values:
                return self.values[mapping["entity"]]
            if mapping.get("type") == "from_intent" and self.intent in as_list(
                mapping.get("intent", [])
            ):
                return mapping.get("value")
        return _YES_NO.get(self.intent or "") if declaration.get("type") == "bool" else None


def parse_payload(text: str) -> Payload | None:
    """None for ordinary text."""
    if match := _SET_SLOTS.fullmatch(text.strip()):
        pairs = (pair.partition("=") for pair in match[1].split(","))
        return Payload(None, {name.strip(): value.strip() for name, _, value in pairs})
    if match := _INTENT.fullmatch(text.strip()):
        try:
            return Payload(match[1], json.loads(match[2] or "{}"))
        except (ValueError, RecursionError):
            return Payload(match[1], {})  # as Rasa does: the intent, without entities
    return None


def as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]
