"""Find the options whose number, time or range takes in one that the reply gives."""

import re
from collections.abc import Iterator, Sequence
from math import isclose

from reverseqa_sdk.text.mention import Kind, Mention
from reverseqa_sdk.text.quantities import (
    CLOCK,
    INFINITY,
    MONEY,
    PLAIN,
    Quantity,
    find_quantities,
)

_NO_FIT = (0,)
_NEAR, _AROUND, _INSIDE, _EQUAL = range(1, 5)

# An option such as "Morning" is a range of hours, unless it gives its own.
_DAYPARTS = [
    (re.compile(pattern), Quantity(0, 0, low, high - 0.01, CLOCK))
    for pattern, low, high in [
        (r"\bmorning|早上|上午|早晨|早班", 5, 12),
        (r"\b(?:midday|lunchtime)|中午", 11.5, 13.5),
        (r"\bafternoon|下午", 12, 18),
        (r"\bevening|晚上|傍晚|晚间|晚班", 18, 24),
        (r"\bnight\b|夜间|深夜", 21, 29),
    ]
]
# Words for an extreme, the dimensions that they can rank, and whether they mean the top one.
_SIZES = ("data", "weight", PLAIN)
_EXTREMES = [
    (re.compile(pattern), dimensions, top)
    for pattern, dimensions, top in [
        ("cheape(?:st|r)|least expensive|最?便宜|最实惠", (MONEY,), False),
        ("most expensive|priciest|最贵", (MONEY,), True),
        ("earlie(?:st|r)|soonest|最早", (CLOCK,), False),
        ("latest|later one|最晚", (CLOCK,), True),
        ("shorte(?:st|r)|fastest|quickest|最短|最快", ("duration",), False),
        ("longe(?:st|r one)|最长|最久", ("duration",), True),
        ("smalle(?:st|r)|lowest|最小|最低", (*_SIZES, MONEY), False),
        ("bigge(?:st|r)|large(?:st|r)|highest|最大|最高", (*_SIZES, MONEY), True),
    ]
]


class RangeFinder:
    def __init__(self, names: Sequence[Sequence[str]]) -> None:
        """`names` holds each option's normalised text and aliases."""
        self._options = [_quantities_of(spellings) for spellings in names]
        # With options like "2 nights", a bare "3" is an amount and not the third option.
        self.counts_things = all(
            any(quantity.low <= 10 and quantity.start != quantity.end for quantity in quantities)
            for quantities in self._options
        )

    def find(self, text: str) -> Iterator[Mention]:
        if not any(self._options):
            return
        for said in find_quantities(text):
            fits = [
                max((_fit(said, offered) for offered in quantities), default=_NO_FIT)
                for quantities in self._options
            ]
            best = max(fits)
            for option, fit in enumerate(fits):
                if fit == best > _NO_FIT:
                    yield Mention(option, said.start, said.end, Kind.QUANTITY, 1, fit[0] == _NEAR)
        for pattern, dimensions, top in _EXTREMES:
            for match in pattern.finditer(text):
                for option in self._extreme(dimensions, top):
                    yield Mention(option, *match.span(), Kind.POSITION)

    def _extreme(self, dimensions: Sequence[str], top: bool) -> list[int]:
        for dimension in dimensions:
            values = {
                option: (quantity.low * quantity.scale, quantity.high * quantity.scale)
                for option, quantities in enumerate(self._options)
                for quantity in quantities
                if quantity.dimension == dimension
            }
            if len(values) == len(self._options) and len(set(values.values())) > 1:
                best = (max if top else min)(values.values())
                return [option for option, value in values.items() if value == best]
        return []


def _quantities_of(spellings: Sequence[str]) -> list[Quantity]:
    quantities = [quantity for name in spellings for quantity in find_quantities(name)]
    if not any(quantity.dimension == CLOCK for quantity in quantities):
        dayparts = [hours for pattern, hours in _DAYPARTS if pattern.search(spellings[0])]
        ranges = [quantity for quantity in quantities if quantity.low < quantity.high <= 24]
        if dayparts and ranges:  # "Afternoon (1-5)"
            low, high = ranges[0].low, ranges[0].high
            shift = 12 * (low + 6 < dayparts[0].low)
            return [Quantity(0, 0, low + shift, high + 12 * (shift > 0 or high < low), CLOCK)]
        quantities += dayparts
    return quantities


def _fit(said: Quantity, offered: Quantity) -> tuple[float, ...]:
    """How well `offered` takes in `said`: the sort of fit, then what breaks ties within it."""
    if said.dimension and offered.dimension and said.dimension != offered.dimension:
        return _NO_FIT
    scale = said.scale / offered.scale if said.dimension and offered.dimension else 1
    low, high = said.low * scale, said.high * scale
    # An amount may be rounded. A model, a year or an order number may not.
    rounded = offered.low > 12 and offered.dimension in (MONEY, "data", "weight")
    shifts, tolerance = [0], offered.low * 0.08 if rounded else 0
    if offered.dimension == CLOCK:
        if not said.dimension and low == high and 100 <= low <= 2400 and low % 100 < 60:
            low = high = low // 100 + low % 100 / 60
        hour, tolerance = _anchor(low, high), 0.76
        if said.either_half or (not said.dimension and hour < 13):
            shifts = [12, 0] if hour < 7 else [0, 12]  # "at 3" seldom means the night
        shifts += [-12] * offered.either_half + [24] * (24 < offered.high < INFINITY)
    fits: list[tuple[float, ...]] = [_NO_FIT]
    for rank, shift in enumerate(shifts):
        start, end = low + shift, high + shift
        if isclose(start, offered.low) and isclose(end, offered.high):
            fits.append((_EQUAL, -rank))
        elif offered.low < offered.high:
            if offered.low <= _anchor(start, end) <= offered.high:
                # Of "up to 4" and "up to 12", three belongs to the first.
                ends = [each for each in (offered.low, -offered.high) if abs(each) < INFINITY]
                tightness = ends[0] * offered.scale if len(ends) == 1 else INFINITY
                fits.append((_INSIDE, -rank, tightness))
        elif start <= offered.low <= end:
            fits.append((_AROUND, -rank))
        elif start == end and abs(start - offered.low) <= tolerance:
            fits.append((_NEAR, -abs(start - offered.low)))
    return max(fits)


def _anchor(low: float, high: float) -> float:
    """One value that stands for a range: its middle, or just inside its only end."""
    if low == -INFINITY:
        return high - 1e-3
    return low + 1e-3 if high == INFINITY else (low + high) / 2
