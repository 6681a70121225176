"""`FactBase`: answer a question with the stored values that it asks for."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from pathlib import Path

from reverseqa_sdk.errors import InvalidInputError
from reverseqa_sdk.knowledge.answers import Answer, Fact, check_list, check_name
from reverseqa_sdk.knowledge.enquirer import Doubt, Enquirer, fold
from reverseqa_sdk.knowledge.files import read_facts
from reverseqa_sdk.questions import (
    MAX_ALIASES,
    MAX_ANSWER_CHARACTERS,
    Option,
    check_options,
    check_text,
)
from reverseqa_sdk.text.normalise import has_han

MAX_FACTS = 500_000
Aliases = Mapping[str, Sequence[str]]


class FactBase:
    """Safe to share between threads and to pickle."""

    def __init__(self, facts: Iterable[Fact], *, aliases: Aliases | None = None) -> None:
        """`aliases` maps an attribute to the other words that customers use for it."""
        self.facts: tuple[Fact, ...] = check_list("facts", facts, MAX_FACTS)
        if not all(isinstance(fact, Fact) for fact in self.facts):
            raise InvalidInputError("Each fact must be a Fact(subject, attribute, value).")
        self._held: dict[str, dict[str, list[Fact]]] = {}
        for fact in dict.fromkeys(self.facts):
            own = self._held.setdefault(fold(fact.subject), {})
            own.setdefault(fold(fact.attribute), []).append(fact)
        attributes = {name for own in self._held.values() for name in own}
        self._enquirer = Enquirer(self._held, _checked(aliases or {}, attributes))

    @classmethod
    def load(cls, path: str | Path, *, aliases: Aliases | None = None) -> "FactBase":
        """Read JSON Lines, CSV or xlsx, with `subject`, `attribute` and `value`."""
        return cls(read_facts(path), aliases=aliases)

    def answer(self, text: str, options: Sequence[str | Option] = ()) -> Answer | None:
        """The facts asked for, or None in any doubt. With no subject named, `options` are meant."""
        check_text("The question", text, MAX_ANSWER_CHARACTERS)
        offered = [
            Option(each) if isinstance(each, str) else each for each in check_options(options)
        ]
        try:
            pairs, score = self._enquirer.enquire(text, offered)
        except Doubt:
            return None
        facts = tuple(fact for subject, name in pairs for fact in self._held[subject][name])
        return Answer(_word(facts), facts, score) if facts else None


def _checked(aliases: Aliases, attributes: set[str]) -> dict[str, list[str]]:
    if not isinstance(aliases, Mapping):
        raise InvalidInputError(
            "aliases must map attributes to lists, such as {'price': ['fare']}."
        )
    if unknown := [name for name in aliases if fold(str(name)) not in attributes]:
        raise InvalidInputError(f"There are aliases for {unknown[0]!r}, but no fact has it.")
    return {
        fold(name): [
            check_name("An alias", each) for each in check_list("aliases", given, MAX_ALIASES)
        ]
        for name, given in aliases.items()
    }


def _word(facts: Sequence[Fact]) -> str:
    """Name the subject and the attribute, so that the customer sees what was understood."""
    sentences = []
    for subject, grouped in groupby(facts, lambda fact: fact.subject):
        own = list(grouped)
        if any(has_han(fact.attribute) for fact in own):
            stated = "；".join(f"{fact.attribute}：{fact.value}" for fact in own)
            sentence, stop = f"{subject}的{stated}", "。"
        else:
            stated = "; ".join(f"{fact.attribute}: {fact.value}" for fact in own)
            sentence, stop = f"For {subject}, {stated}", "."
        sentences.append(sentence if sentence.endswith(tuple(".!?。！？")) else sentence + stop)
    return " ".join(sentences)
