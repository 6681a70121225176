"""What a builder supplies, and what a look-up returns."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any, Protocol, runtime_checkable

import attrs

from reverseqa_sdk.errors import InvalidInputError
from reverseqa_sdk.questions import Option, check_text
from reverseqa_sdk.text.names import split_units
from reverseqa_sdk.text.normalise import normalise

MAX_NAME_CHARACTERS = 300  # a phrasing, a subject, an attribute or an alias
MAX_REPLY_CHARACTERS = 10_000  # an entry's answer, or a fact's value


def check_name(what: str, text: str) -> str:
    if not split_units(normalise(check_text(what, text, MAX_NAME_CHARACTERS)).text):
        raise InvalidInputError(f"{what} has no words. Give it some, or remove it.")
    return text


def check_list(what: str, items: Any, limit: int) -> tuple[Any, ...]:
    if isinstance(items, str | bytes | Mapping) or not isinstance(items, Iterable):
        raise InvalidInputError(f"The {what} must be a list, not {type(items).__name__}.")
    listed = tuple(islice(items, limit + 1))
    if not listed or len(listed) > limit:
        count = "too many" if listed else "no"
        raise InvalidInputError(f"There are {count} {what}. Give from 1 to {limit:,}.")
    return listed


def _reply(what: str, text: str | int) -> str:
    if isinstance(text, float):
        raise InvalidInputError(f'{what} {text} must be in quotes, so that "4.50" keeps its zero.')
    checked = check_text(what, str(text) if type(text) is int else text, MAX_REPLY_CHARACTERS)
    if not checked.strip():
        raise InvalidInputError(f"{what} is blank. Fill it in on every row.")
    return checked


def _answer(text: str) -> str:
    return _reply("The answer", text)


def _value(text: str | int) -> str:
    return _reply("The value", text)


def _questions(given: str | Iterable[str]) -> tuple[str, ...]:
    listed = check_list("questions", [given] if isinstance(given, str) else given, 1_000)
    return tuple(map(partial(check_name, "A question"), listed))


def _name(text: str) -> str:
    return check_name("A subject or attribute", text)


@attrs.frozen
class Entry:
    """One or more phrasings of a question, and its answer."""

    questions: tuple[str, ...] = attrs.field(converter=_questions)
    answer: str = attrs.field(converter=_answer)


@attrs.frozen
class Fact:
    subject: str = attrs.field(converter=_name)
    attribute: str = attrs.field(converter=_name)
    value: str = attrs.field(converter=_value)


@attrs.frozen
class Answer:
    """What to say, the entry or facts that it came from, and a score from 0 to 1."""

    text: str
    sources: tuple[Entry, ...] | tuple[Fact, ...]
    score: float


@runtime_checkable
class Knowledge(Protocol):
    """What a slot can be given: a `Faq`, a `FactBase`, or your own class with this method."""

    def answer(self, text: str, options: Sequence[str | Option] = (), /) -> Answer | None:
        """`options` are those on offer, in the order in which the customer sees them."""
