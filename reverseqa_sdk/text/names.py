"""Find option names, or parts of them, in a reply, allowing for typos and homophones."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence, Set
from functools import cache, partial
from operator import attrgetter
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from reverseqa_sdk.text.mention import Kind, Mention
from reverseqa_sdk.text.normalise import HAN, has_han
from reverseqa_sdk.text.pinyin import loose_sound, pinyin
from reverseqa_sdk.text.spelling import are_numerals, is_typo, is_word, resembles, same_stem

# A unit is a Han character, a word, a number or a symbol. Punctuation is passed over.
_UNIT = re.compile(
    rf"[{HAN}]|[^\W\d_{HAN}]+(?:'[a-z]+)?|\d+(?:\.\d+)?|(?<=[a-z0-9])-(?![ ]?[\w$€£¥])"
    r"|[^\w\s!-\"'-),-/:;?\[-\]{-~、。「-】《》·]"
)
_FUNCTION_WORDS = frozenset(
    "a an the of to in on at for and or with by my i it is me 的 了 我 和".split()
)
_MOST_JOINED_UNITS = 6


class Unit(NamedTuple):
    text: str
    start: int
    end: int


def split_units(text: str) -> list[Unit]:
    return [Unit(match[0], *match.span()) for match in _UNIT.finditer(text)]


class _Run(NamedTuple):
    """Consecutive units of the reply that match consecutive units of a name."""

    first: int  # the index of its first unit in the reply
    exact: tuple[bool, ...]


class NameFinder:
    def __init__(self, names: Sequence[Sequence[str]]) -> None:
        """`names` holds each option's normalised text and aliases."""
        self._names = [
            (option, [unit.text for unit in split_units(name)])
            for option, spellings in enumerate(names)
            for name in spellings
        ]
        places: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for name, (_, units) in enumerate(self._names):
            for place, unit in enumerate(units):
                places[unit].append((name, place))
        self._places = dict(places)
        self._words = [unit for unit in places if len(unit) > 2 and unit.isalpha()]
        self._sounds: dict[str, list[str]] = {}
        for character in filter(has_han, places):
            self._sounds.setdefault(loose_sound(character), []).append(character)
        self._joined: dict[str, set[tuple[int, float, bool]]] = {}
        for option, units in self._names:
            for spelling, length, inexact in _joined_spellings(units):
                self._joined.setdefault(spelling, set()).add((option, length / len(units), inexact))

    def find(self, units: Sequence[Unit]) -> Iterator[Mention]:
        for mention in self._find(units, self._similar):
            if not (mention.inexact and _is_another_place(units, mention)):
                yield mention
        yield from self._find_respaced(units)

    def has_lookalike(self, units: Sequence[Unit], options: Set[int]) -> bool:
        """Whether the name of one of `options` resembles something else that the reply says."""
        words = {unit for option, name in self._names if option in options for unit in name}
        words -= _FUNCTION_WORDS
        resembled = {
            mention
            for mention in self._find(units, cache(partial(self._resembled, words)))
            if mention.inexact and mention.option in options
        }
        return bool(resembled and resembled - set(self.find(units)))

    def _find(
        self, units: Sequence[Unit], stand_ins: Callable[[str], list[str]]
    ) -> Iterator[Mention]:
        runs: dict[tuple[int, int], _Run] = {}
        for index, unit in enumerate([*units, Unit("", 0, 0)]):
            grown = {}
            for similar in stand_ins(unit.text):
                for name, place in self._places[similar]:
                    run = runs.pop((name, place - 1), None) or _Run(index, ())
                    grown[name, place] = _Run(run.first, (*run.exact, similar == unit.text))
            for (name, _), run in runs.items():
                yield from self._mention(units, name, run)
            runs = grown

    def _similar(self, unit: str) -> list[str]:
        """The units of names that `unit` may stand for."""
        if len(unit) == 1 and self._sounds and has_han(unit):
            alike = self._sounds.get(loose_sound(unit), [])
        elif unit in self._places:
            return [unit]
        elif len(unit) < 3 or not unit.isalpha() or unit in _FUNCTION_WORDS:
            return []
        else:
            close = process.extract(unit, self._words, scorer=OSA.distance, score_cutoff=2, limit=3)
            alike = [word for word, n, _ in close if n == close[0][1] and is_typo(unit, word, n)]
            alike = alike or [word for word in self._words if same_stem(unit, word)]
        return [each for each in alike if each == unit or not are_numerals(unit, each)]

    def _resembled(self, words: Set[str], unit: str) -> list[str]:
        if has_han(unit):
            return self._sounds.get(loose_sound(unit), [])
        if unit in self._places:
            return [unit]
        return [] if unit in _FUNCTION_WORDS else [word for word in words if resembles(unit, word)]

    def _mention(self, units: Sequence[Unit], name: int, run: _Run) -> Iterator[Mention]:
        option, name_units = self._names[name]
        matched = list(zip(units[run.first : run.first + len(run.exact)], run.exact, strict=True))
        whole = len(matched) == len(name_units)
        if not whole:
            while matched and matched[-1][0].text in _FUNCTION_WORDS:
                matched.pop()
            while matched and matched[0][0].text in _FUNCTION_WORDS:
                matched.pop(0)
        # Most Han characters sound like some other, so one alone is no evidence.
        if matched and (len(matched) > 1 or matched[0][1] or not has_han(matched[0][0].text)):
            yield Mention(
                option,
                matched[0][0].start,
                matched[-1][0].end,
                Kind.NAME if whole else Kind.PART,
                len(matched) / len(name_units),
                not all(exact for _, exact in matched),
            )

    def _find_respaced(self, units: Sequence[Unit]) -> Iterator[Mention]:
        """Find names typed in pinyin, or with other spaces: "kafei", "wi fi", "promax"."""
        for first, unit in enumerate(units):
            spelling = ""
            for last in units[first : first + _MOST_JOINED_UNITS]:
                if not (last.text.isascii() and last.text.isalpha()):
                    break
                spelling += last.text
                for option, share, inexact in self._joined.get(spelling, ()):
                    kind = Kind.NAME if share == 1 else Kind.PART
                    yield Mention(option, unit.start, last.end, kind, share, inexact)


def _is_another_place(units: Sequence[Unit], mention: Mention) -> bool:
    """陕西 sounds like 山西, and is no slip for it."""
    first, end = (bisect_left(units, at, key=attrgetter("start")) for at in mention[1:3])
    typed = "".join(unit.text for unit in units[first:end])
    return has_han(typed) and is_word(typed)


def _joined_spellings(units: Sequence[str]) -> Iterator[tuple[str, int, bool]]:
    """Each stretch of a name as one Latin word, with its length in units and if it is pinyin."""
    for first in range(len(units)):
        spelling, inexact = "", False
        for length, unit in enumerate(units[first : first + _MOST_JOINED_UNITS], 1):
            han = has_han(unit)
            spelling, inexact = spelling + (pinyin(unit) if han else unit), inexact or han
            edges_matter = units[first] not in _FUNCTION_WORDS and unit not in _FUNCTION_WORDS
            if length == len(units) or (edges_matter and (length > 1 or not han)):
                yield spelling, length, inexact
