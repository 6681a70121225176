"""Find where a reply may refer to each option. What it says of them is the network's job."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from reverseqa_sdk.text.mention import Kind, Mention
from reverseqa_sdk.text.names import NameFinder, split_units
from reverseqa_sdk.text.normalise import has_han
from reverseqa_sdk.text.positions import find_positions
from reverseqa_sdk.text.ranges import RangeFinder

_MOST_GUESSES = 3  # more come from "all" or "all except", which no name decides


class MentionFinder:
    def __init__(self, names: Sequence[Sequence[str]]) -> None:
        """`names` holds each option's normalised text and aliases."""
        self._count = len(names)
        self.names = NameFinder(names)
        self._ranges = RangeFinder(names)

    def find(self, text: str) -> list[Mention]:
        """The mentions in normalised text, in order, less those that a better one explains."""
        if not self._count:
            return []
        found = {
            *self.names.find(split_units(text)),
            *self._ranges.find(text),
            *find_positions(text, self._count, not self._ranges.counts_things),
        }
        return sorted(_unshadowed(text, found), key=lambda mention: (mention.start, mention))

    def mistakable(self, text: str, mentions: Sequence[Mention], picks: Iterable[int]) -> bool:
        """Whether a pick that the reply does not spell out looks like something that it says."""
        sure = {each.option for each in mentions if each.kind != Kind.PART and not each.inexact}
        guessed = set(picks) - sure
        return 0 < len(guessed) <= _MOST_GUESSES and self.names.has_lookalike(
            split_units(text), guessed
        )


def sharers(mentions: Sequence[Mention]) -> Counter[tuple[int, int]]:
    """How many options each span may refer to."""
    return Counter(span[1:] for span in {mention[:3] for mention in mentions})


def distinctive(mentions: Sequence[Mention]) -> list[Mention]:
    """Leave out a part that several names share, such as the "room" of a list of rooms."""
    counts = sharers(mentions)
    return [m for m in mentions if m.kind != Kind.PART or counts[m.start, m.end] == 1]


def _unshadowed(text: str, mentions: set[Mention]) -> Iterable[Mention]:
    # Many options can share a span, but shadowing depends only on the span and the kind of match.
    shapes = {mention: mention._replace(option=0, share=1.0) for mention in mentions}
    covering: dict[int, list[Mention]] = defaultdict(list)
    for shape in set(shapes.values()):
        for index in range(shape.start, shape.end):
            covering[index].append(shape)
    visible = {
        shape
        for shape in set(shapes.values())
        if not any(
            other.end >= shape.end and _shadows(text, other, shape)
            for other in covering[shape.start]
        )
    }
    return (mention for mention, shape in shapes.items() if shape in visible)


def _shadows(text: str, outer: Mention, inner: Mention) -> bool:
    """Whether `outer`, which covers `inner`, is the better account of those characters."""
    extra = text[outer.start : inner.start] + text[inner.end : outer.end]
    # One more Han character is often chance: 我要咖啡 holds most of the name 不要咖啡.
    clearly_longer = len(extra) > has_han(extra)
    if outer.kind == Kind.INDEX:
        return False
    if inner.kind == Kind.INDEX:
        return True
    if outer.kind == Kind.NAME:
        if extra:
            return True
        if inner.kind == Kind.NAME:
            return inner.inexact and not outer.inexact
        return inner.kind != Kind.POSITION and (inner.inexact or not outer.inexact)
    if inner.kind == Kind.NAME:
        if outer.kind == Kind.PART and not outer.inexact:
            return clearly_longer or inner.inexact
        # The 2 of "option 2" stays a name, but the "3" of "3:30" or "under 3" is none.
        return (
            outer.kind == Kind.QUANTITY and text[inner.start : inner.end].isdigit() and bool(extra)
        )
    if outer.kind == Kind.PART:
        if inner.kind == Kind.PART:
            if outer.inexact == inner.inexact:
                return bool(extra)
            return clearly_longer or inner.inexact
        return inner.kind == Kind.POSITION and clearly_longer and not outer.inexact
    if outer.kind == Kind.QUANTITY:
        # "50" is in the name "under 50", but the amount 50 is not in that range.
        return inner.kind == Kind.PART
    return bool(extra) and inner.kind != Kind.POSITION
