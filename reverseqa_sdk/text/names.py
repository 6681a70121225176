"""Find option names, or parts of them, in a reply, allowing for typos and homophones."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from reverseqa_sdk.text.mention import Kind, Mention
from reverseqa_sdk.text.normalise import HAN, has_han
from reverseqa_sdk.text.pinyin import loose_sound, pinyin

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
        runs: dict[tuple[int, int], _Run] = {}
        for index, unit in enumerate([*units, Unit("", 0, 0)]):
            grown = {}
            for similar in self._similar(unit.text):
                for name, place in self._places[similar]:
                    run = runs.pop((name, place - 1), None) or _Run(index, ())
                    grown[name, place] = _Run(run.first, (*run.exact, similar == unit.text))
            for (name, _), run in runs.items():
                yield from self._mention(units, name, run)
            runs = grown
        yield from self._find_respaced(units)

    def _similar(self, unit: str) -> list[str]:
        """The units of names that `unit` may stand for."""
        if len(unit) == 1 and self._sounds and has_han(unit):
            return self._sounds.get(loose_sound(unit), [])
        if unit in self._places:
            return [unit]
        if len(unit) < 3 or not unit.isalpha() or unit in _FUNCTION_WORDS:
            return []
        close = process.extract(unit, self._words, scorer=OSA.distance, score_cutoff=2, limit=3)
        typos = [word for word, edits, _ in close if edits == close[0][1] <= _slack(unit, word)]
        return typos or [word for word in self._words if _same_stem(unit, word)]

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


def _slack(typed: str, word: str) -> int:
    """How many edits still count as a typo."""
    longest = max(len(typed), len(word))
    if longest < 5:
        return int(typed[0] == word[0] and (longest == 4 or sorted(typed) == sorted(word)))
    return 2 if longest > 7 or (longest > 5 and typed[:2] == word[:2]) else 1


def _same_stem(typed: str, word: str) -> bool:
    """Whether one is an abbreviation or inflection of the other: "wed", "delivered"."""
    return (
        word.startswith(typed)
        or (len(word) > 3 and typed.startswith(word))
        or (len(typed) > 5 and typed[:6] == word[:6])
    )
