"""Bring rows of the public sets in line with the label rules, and transform them."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import attrs

from reverseqa_sdk.rows import Row

_CHANGE = re.compile(
    r"(?i)\b(?:but|however|though)\b(?!.*\b(?:what|how|where|who|which|tell|ask|does|do they|is it"
    r"|is there|know|address|phone)\b)|\b(?:change|instead|make (?:it|that))\b"
)
_WORD = re.compile("[a-z']+")
_POSITION = re.compile("第|前|后|中间|最后")


def without_amendments(rows: Sequence[Row]) -> list[Row]:
    """Drop the "yes, but change X" rows that SGD labels as a yes."""
    return [row for row in rows if not (row.labels == (1,) and _CHANGE.search(row.answer))]


def in_the_words_of(text: str, rows: Sequence[Row]) -> list[Row]:
    """Keep the short replies that use only words which `text` uses again and again."""
    counts = Counter(_WORD.findall(text.lower()))
    replies = ((row, _WORD.findall(row.answer.lower())) for row in rows)
    return [row for row, words in replies if len(words) < 8 and all(counts[w] > 4 for w in words)]


def with_narrowing(rows: Sequence[Row]) -> list[Row]:
    """Drop rows that reject one of three or more options by name, and are labelled as a pick."""

    def only_rejects(row: Row) -> bool:
        named = [place for place, option in enumerate(row.options) if str(option) in row.answer]
        if len(row.options) < 3 or len(named) != 1 or row.labels[named[0]] or 1 not in row.labels:
            return False
        option = re.escape(str(row.options[named[0]]))
        return re.fullmatch(rf".{{0,3}}[不没].{{0,3}}{option}.?", row.answer) is not None

    return [row for row in rows if not only_rejects(row)]


def transformed(rows: Sequence[Row], generator: random.Random) -> Iterator[Row]:
    """Each question again with its option names swapped round, or with a distractor added.

    Options are not shuffled, because the network gives the same result in any order.
    """
    groups = defaultdict(list)
    for row in rows:
        groups[row.question, tuple(map(str, row.options))].append(row)
    every_name = sorted({name for _, names in groups for name in names})
    for (_, names), group in groups.items():
        if generator.random() < 0.4:
            distractor = generator.choice(every_name)
            if not set(distractor) & set("".join(names)):
                yield from (_with_distractor(row, distractor) for row in group if _keeps(row))
        elif not any(a in b for a in names for b in names if a != b):
            shift = generator.randrange(1, len(names)) if len(names) > 1 else 0
            yield from (_swapped(row, shift) for row in group if _names_its_picks(row))


def _keeps(row: Row) -> bool:
    picks_one = row.labels.count(1) == 1 and not re.search("不|没|" + _POSITION.pattern, row.answer)
    return picks_one or set(row.labels) == {2}


def _with_distractor(row: Row, distractor: str) -> Row:
    label = 2 if 2 in row.labels else 0
    return attrs.evolve(row, options=(*row.options, distractor), labels=(*row.labels, label))


def _names_its_picks(row: Row) -> bool:
    """Whether the reply's labels rest on option names alone, so that they move with the names."""
    named = [str(option) in row.answer for option in row.options]
    picks = [is_named for is_named, label in zip(named, row.labels, strict=True) if label == 1]
    return any(named) and (all(picks) or len(named) == 2) and not _POSITION.search(row.answer)


def _swapped(row: Row, shift: int) -> Row:
    names = list(map(str, row.options))
    renamed = dict(zip(names, names[shift:] + names[:shift], strict=True))
    answer = re.sub("|".join(map(re.escape, names)), lambda name: renamed[name[0]], row.answer)
    return attrs.evolve(row, answer=answer, labels=row.labels[-shift:] + row.labels[:-shift])
