"""Find known phrases in a message, in a time that does not depend on how many there are."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reverseqa_sdk.text.names import Unit, split_units
from reverseqa_sdk.text.normalise import normalise


class Match(NamedTuple):
    """A span of the normalised message, and the subjects or attributes that it may stand for."""

    start: int
    end: int
    names: tuple[str, ...]


class Phrases:
    """Case, punctuation, plurals and possessives make no difference."""

    def __init__(self) -> None:
        self._names: dict[str, tuple[str, ...]] = {}
        self._lengths: dict[str, set[int]] = {}  # in units, of the phrases that start with a unit

    def add(self, phrase: str, *names: str) -> None:
        stems = _stems(split_units(normalise(phrase).text))
        key = " ".join(stems)
        self._names[key] = tuple(dict.fromkeys([*self._names.get(key, ()), *names]))
        self._lengths.setdefault(stems[0], set()).add(len(stems))

    def get(self, phrase: str) -> tuple[str, ...]:
        return self._names.get(" ".join(_stems(split_units(normalise(phrase).text))), ())

    def find(self, text: str) -> Iterator[Match]:
        units = split_units(text)
        stems = _stems(units)
        for first, stem in enumerate(stems):
            for end in (first + length for length in self._lengths.get(stem, ())):
                if end <= len(stems) and (key := " ".join(stems[first:end])) in self._names:
                    yield Match(units[first].start, units[end - 1].end, self._names[key])


def _stems(units: Sequence[Unit]) -> list[str]:
    words = (unit.text.removesuffix("'s") for unit in units)
    return [word.removesuffix("s") if len(word) > 3 else word for word in words]
