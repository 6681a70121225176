"""Join a prompt, a slot's entry in the domain and the builder's declaration into one question."""

from collections.abc import Mapping, Sequence
from typing import Any

import attrs

from reverseqa_rasa.payloads import as_list, parse_payload
from reverseqa_rasa.prompts import Button, Prompt
from reverseqa_sdk import ChoiceSlot, Option, Slot, load_slots

Declared = Slot | Mapping[str, Any]
_BOOLEANS = (Option("true", True), Option("false", False))


@attrs.frozen
class Question:
    name: str
    prompt: Prompt
    entry: Mapping[str, Any]  # the slot in the domain
    declared: Declared | None

    @property
    def is_closed(self) -> bool:
        """Whether only the options will do. A text slot's buttons may be mere suggestions."""
        return self.declared is not None or self.entry.get("type") in ("categorical", "bool")

    @property
    def is_choice(self) -> bool:
        """False for a slot with nothing to choose from, such as a name."""
        return self.declared is not None or bool(self._is_yes_no or self._default_options())

    def slot(self) -> Slot:
        if isinstance(self.declared, Slot):
            return self.declared
        fields: dict[str, Any] = {"question": self.prompt.question}
        if not self._is_yes_no:
            fields["options"] = self._default_options()
            fields["multiple"] = self.entry.get("type") == "list"
            if any(self.value_of(button) == [] for button in self.prompt.buttons):
                fields["min_values"] = 0
        return load_slots({self.name: {**fields, **(self.declared or {})}})[self.name]

    def value_of(self, button: Button) -> Any:
        """What a button sets the slot to. None for a button that does something else."""
        text = button.get("payload")
        if text is None:
            return None
        if payload := parse_payload(str(text)):
            return payload.value_for(self.name, self.entry)
        # A plain payload is sent as if typed. It, or else its title, may spell a known value.
        if known := self._known_options():
            option = _find(text, known) or _find(button.get("title"), known)
            return option and option.value
        return text

    def accept(self, value: Any) -> Any:
        """A clicked value in the options' own spelling, or None if the slot does not allow it."""
        known = self._known_options() or self._default_options()
        found = dict.fromkeys(_find(each, known) for each in as_list(value))
        values = [option.value for option in found if option]
        if len(values) < len(found):
            return None
        declared = self.declared
        if self.entry.get("type") == "list" or getattr(declared, "multiple", False):
            slot = self.slot()
            if isinstance(slot, ChoiceSlot) and slot.multiple:
                fits = slot.min_values <= len(values) <= (slot.max_values or len(known))
                return values if fits else None
        return values[0] if len(values) == 1 else None

    def buttons_for(self, options: Sequence[Option]) -> list[Button]:
        """The buttons of `options` in their order, then those that are no option, like Cancel."""
        if not options:
            return list(self.prompt.buttons)
        values = [(button, self._single_value(button)) for button in self.prompt.buttons]
        offered = [
            button for option in options for button, value in values if _find(value, [option])
        ]
        return offered + [button for button, value in values if value is None]

    @property
    def _is_yes_no(self) -> bool:
        if isinstance(self.declared, Slot):
            return not isinstance(self.declared, ChoiceSlot)
        return self.entry.get("type") == "bool" and "options" not in (self.declared or {})

    def _known_options(self) -> Sequence[Option]:
        """The options that are fixed whatever the buttons say."""
        if self._is_yes_no:
            return _BOOLEANS
        if isinstance(self.declared, ChoiceSlot):
            return self.declared.options
        if isinstance(self.declared, Mapping) and "options" in self.declared:
            fields = {"question": "", "options": self.declared["options"]}
            slot = load_slots({self.name: fields})[self.name]
            assert isinstance(slot, ChoiceSlot)
            return slot.options
        values = self.entry.get("values") or ()
        return [
            Option(str(value).replace("_", " "), value)
            for value in values
            if value not in (None, "__other__")
        ]

    def _default_options(self) -> Sequence[Option]:
        known, options = self._known_options(), []
        for button in self.prompt.buttons:
            value = self._single_value(button)
            if known:
                option = _find(value, known)
                value = option and option.value
            if value is not None:
                options.append(Option(str(button.get("title") or value), value))
        return options or known

    def _single_value(self, button: Button) -> Any:
        values = as_list(self.value_of(button))
        return values[0] if len(values) == 1 else None


def _find(value: Any, options: Sequence[Option]) -> Option | None:
    """Rasa compares categorical values as lower-case text, and /SetSlots carries only text."""
    if value is None:
        return None
    exact = (option for option in options if option.value == value)
    loose = (
        option
        for name in ("value", "text")
        for option in options
        if str(getattr(option, name)).lower() == str(value).lower()
    )
    return next(exact, None) or next(loose, None)
