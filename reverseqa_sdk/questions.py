"""Options, and the checks on what a caller asks about."""

from collections.abc import Iterable, Mapping, Set
from functools import lru_cache
from typing import Any, NamedTuple

import attrs

from reverseqa_sdk.errors import InvalidInputError
from reverseqa_sdk.text.normalise import normalise

MAX_ANSWER_CHARACTERS = 2_000
MAX_QUESTION_CHARACTERS = 10_000
MAX_OPTION_CHARACTERS = 300
MAX_OPTIONS = 100
MAX_ALIASES = 50


def check_text(what: str, text: object, limit: int) -> str:
    if not isinstance(text, str):
        raise InvalidInputError(f"{what} must be a str, not {type(text).__name__}.")
    if len(text) > limit:
        raise InvalidInputError(f"{what} has {len(text):,} characters; the limit is {limit:,}.")
    return text


def _ordered(what: str, items: Any, limit: int) -> tuple[Any, ...]:
    if isinstance(items, str | bytes | Set | Mapping) or not isinstance(items, Iterable):
        raise InvalidInputError(
            f"{what} must be a list, such as ['tea', 'coffee'], not {type(items).__name__}."
        )
    listed = tuple(items)
    if len(listed) > limit:
        raise InvalidInputError(f"There are {len(listed):,} {what}; the limit is {limit}.")
    return listed


def _name(text: str) -> str:
    if not normalise(check_text("An option or alias", text, MAX_OPTION_CHARACTERS)).text:
        raise InvalidInputError("An option or alias is blank. Give it some text, or remove it.")
    return text


def _aliases(aliases: Iterable[str]) -> tuple[str, ...]:
    return tuple(map(_name, _ordered("aliases", aliases, MAX_ALIASES)))


@attrs.frozen
class Option:
    """An option, with the value that a slot stores (by default its text) and other names."""

    text: str = attrs.field(converter=_name)
    value: Any = attrs.field(
        default=attrs.Factory(lambda self: self.text, takes_self=True), hash=False
    )
    aliases: tuple[str, ...] = attrs.field(default=(), converter=_aliases)

    def __str__(self) -> str:
        return self.text


class Question(NamedTuple):
    """A checked, normalised question. `names` holds each option's text, then its aliases."""

    text: str
    names: tuple[tuple[str, ...], ...]


def check_options(options: Iterable[str | Option] | None) -> tuple[str | Option, ...]:
    listed = () if options is None else _ordered("options", options, MAX_OPTIONS)
    for option in listed:
        if not isinstance(option, str | Option):
            raise InvalidInputError(
                f"An option must be a str or an Option, not {type(option).__name__}."
            )
    return listed


def plain_options(options: Any) -> tuple[str | Option, ...]:
    """Options from a JSON or YAML list, where a mapping stands for an `Option`."""
    return check_options(map(_option, options) if isinstance(options, list | tuple) else options)


def _option(given: Any) -> Any:
    if not isinstance(given, Mapping):
        return given
    if "text" not in given or given.keys() - attrs.fields_dict(Option):
        raise InvalidInputError("An option object has text, and may have value and aliases.")
    return Option(**given)


def parse_question(question: str, options: Iterable[str | Option] | None) -> Question:
    """Check a question and its options, and raise `InvalidInputError` for a mistake."""
    check_text("The question", question, MAX_QUESTION_CHARACTERS)
    return _parse(question, check_options(options))


@lru_cache(maxsize=256)
def _parse(question: str, options: tuple[str | Option, ...]) -> Question:
    names: dict[str, tuple[str, ...]] = {}
    for given in options:
        option = Option(given) if isinstance(given, str) else given
        text, *aliases = (normalise(name).text for name in (option.text, *option.aliases))
        if text in names:
            raise InvalidInputError(
                f"The option {option.text!r} is a duplicate (case, accents and character forms "
                "make no difference). Give each option its own text."
            )
        names[text] = (text, *aliases)
    return Question(normalise(question).text, tuple(names.values()))
