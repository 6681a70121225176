"""Build slots from plain mappings, such as a parsed YAML or JSON file."""

from collections.abc import Mapping
from typing import Any

import attrs

from reverseqa_sdk.errors import InvalidInputError
from reverseqa_sdk.questions import plain_options
from reverseqa_sdk.slots.base import Slot
from reverseqa_sdk.slots.choice import ChoiceSlot
from reverseqa_sdk.slots.confirm import ConfirmSlot


def load_slots(declarations: Mapping[str, Mapping[str, Any]]) -> dict[str, Slot]:
    """Each slot's name maps to its arguments. One with `options` is a `ChoiceSlot`."""
    if not isinstance(declarations, Mapping):
        raise InvalidInputError("load_slots takes a mapping from slot names to their settings.")
    slots = {}
    for name, fields in declarations.items():
        try:
            slots[name] = _load(name, fields)
        except InvalidInputError as error:
            raise InvalidInputError(f"Slot {name!r}: {error}") from error
    return slots


def _load(name: str, fields: Mapping[str, Any]) -> Slot:
    if not isinstance(fields, Mapping) or "question" not in fields:
        raise InvalidInputError("Expected a mapping with a question.")
    sort: type[Slot] = ConfirmSlot
    if "options" in fields:
        sort, fields = ChoiceSlot, {**fields, "options": plain_options(fields["options"])}
    known = [field.name for field in attrs.fields(sort) if field.name != "name"]
    if unknown := [key for key in fields if key not in known]:
        hint = "" if sort is ChoiceSlot else "; or add options for a choice"
        raise InvalidInputError(f"Unknown setting {unknown[0]!r}. Use {', '.join(known)}{hint}.")
    return sort(name, **fields)
