"""Read amounts and times of day, with their units and bounds, out of text."""

import re
from typing import NamedTuple

from reverseqa_sdk.text.numerals import NUMBER, ORDINAL, SMALL_NUMBER, false_ones, read_number

CLOCK, MONEY, RANK, PLAIN = "clock", "money", "rank", ""

# Dimension, size in that dimension's base unit, spellings.
_UNITS = [
    ("duration", 1 / 60, "minutes?|mins?|分钟"),
    ("duration", 1, "hours?|hrs?|h|个?小时|个?钟头"),
    ("duration", 24, "(?:business |working )?days?|nights?|天|晚|个?工作日"),
    ("duration", 168, "weeks?|周|个?星期|个?礼拜"),
    ("duration", 730, "months?|mos?|个月|(?<=[俩仨两])月"),
    ("duration", 8760, "years?|yrs?|年|周?岁"),
    ("data", 1 / 1024, "mb"),
    ("data", 1, "gb|gigs?|gigabytes?"),
    ("data", 1024, "tb|terabytes?"),
    ("weight", 0.001, "grams?|克"),
    ("weight", 0.5, "斤"),
    ("weight", 1, "kgs?|kilos?|kilograms?|公斤|千克"),
    ("length", 0.01, "cm|厘米|公分"),
    ("length", 1, "米"),
    (MONEY, 1, "dollars?|bucks|euros?|quid|usd|rmb|yuan|元|块钱?"),
]
_UNIT = "|".join(f"(?P<unit{index}>{unit[2]})" for index, unit in enumerate(_UNITS))
_HALF_DAY = "凌晨|早上|早晨|上午|中午|下午|傍晚|晚上|夜里|今晚|明晚|明早|早|晚"
_QUANTITY = re.compile(
    rf"(?P<noon>(?<![a-z])(?:noon|midday|midnight)(?![a-z]))|(?P<ordinal>{ORDINAL})"
    rf"|(?:(?P<half_day>{_HALF_DAY}) ?|(?P<past>half past|quarter past|quarter to) "
    rf"|(?P<currency>[$€£¥]) ?)?"
    rf"(?:(?P<number>{NUMBER})|(?P<implied>半|(?<![a-z])(?:half )?an?)(?= ?(?:"
    + "|".join(unit[2] for unit in _UNITS[:6])
    + r")(?![a-z])))"
    rf"(?:(?<=[a-z]) (?P<spoken>{SMALL_NUMBER})|米(?P<tenths>[一二三四五六七八九1-9](?![0-9])))?"
    r"(?P<clock>:(?P<minutes>[0-5][0-9])| ?o'?clock"
    rf"|[点时](?![点儿])(?:钟|(?P<half>半)|(?P<quarters>[一三])刻|(?P<fen>{NUMBER})分?)?)?"
    r"(?: ?(?P<meridiem>[ap])\.?m(?![a-z])"
    r"| (?:in the |at |this )?(?P<daypart>morning|afternoon|evening|(?<=at )night|tonight))?"
    rf"(?P<and_half>个半| and a half)?(?P<more>多)?(?:[ -]?(?:{_UNIT})(?![a-z]))?(?P<half_more>半)?"
)
_JOINER = re.compile(r" ?(?:-|~|to|till?|until|through|到|至) ?")
_BELOW = (
    "under|below|less than|fewer than|before|younger than|earlier than|<"
    "|不到|不满|不足|未满|低于|少于|小于"
)
_ABOVE = "over|above|more than|after|older than|later than|longer than|>|超过|高于|多于|大于"
_AT_MOST = "up to|at most|within|last|past|近|by|max|no more than|not over|<=|≤|不超过|最多"
_AT_LEAST = "at least|>=|≥|至少|最少|不低于|不少于"
_PREFIX = re.compile(
    rf"(?<![a-z])(?:(?P<at_most>{_AT_MOST})|(?P<at_least>{_AT_LEAST})"
    rf"|(?P<below>{_BELOW})|(?P<above>{_ABOVE})) ?$"
)
_SUFFIX = re.compile(
    r"(?: ?[a-z°%]+|[^\x00-\x7f]{1,2})?? ?(?:(?P<at_most>(?:or|and) (?:less|fewer|under|below"
    r"|younger|earlier)|[及或]?以[下内]|之内|内)"
    r"|(?P<at_least>\+|plus\b|(?:or|and) (?:more|over|above|up"
    r"|older|later)|onwards?|[及或]?以上)|(?P<below>[以之]?前|不到)|(?P<above>[以之]?后|出头))"
)
_HAIR = 1e-4
INFINITY = float("inf")


class Quantity(NamedTuple):
    """A value (`low == high`) or a range, in the unit that the text used."""

    start: int
    end: int
    low: float
    high: float
    dimension: str = PLAIN
    scale: float = 1.0
    either_half: bool = False  # a time that says neither morning nor afternoon


def find_quantities(text: str) -> list[Quantity]:
    quantities: list[Quantity] = []
    no_numbers = false_ones(text)
    for match in _QUANTITY.finditer(text):
        quantity = None if match.start() in no_numbers else _read(match)
        if quantity is None:
            continue
        if quantities and _joined(text, quantities[-1], quantity):
            quantity = _range(quantities.pop(), quantity)
        quantities.append(quantity)
    return [_bounded(text, quantity) for quantity in quantities]


def _read(match: re.Match[str]) -> Quantity | None:
    value: float | None
    if match["noon"]:
        value = 24 if match["noon"] == "midnight" else 12
        return Quantity(*match.span(), value, value, CLOCK)
    if match["implied"]:
        value = 0.5 if match["implied"].startswith(("半", "half")) else 1
    else:
        value = read_number(match["number"] or match["ordinal"])
    if value is None:
        return None
    if value <= 24 and any(match[mark] for mark in ("clock", "meridiem", "daypart", "past")):
        return _time(match, value)
    if match["ordinal"]:
        return Quantity(*match.span(), value, value, RANK)
    if match["spoken"]:  # "two fifty" is 250, which can still be read as a time
        rest = read_number(match["spoken"]) or 0
        value = value * 100 + rest if rest >= 10 else value
    value += (read_number(match["tenths"]) or 0) / 10 if match["tenths"] else 0
    value += 0.5 * bool(match["and_half"] or match["half_more"]) + _HAIR * bool(match["more"])
    for index, (dimension, scale, _) in enumerate(_UNITS):
        if match[f"unit{index}"]:
            return Quantity(*match.span(), value, value, dimension, scale)
    return Quantity(*match.span(), value, value, MONEY if match["currency"] else PLAIN)


def _time(match: re.Match[str], hour: float) -> Quantity:
    minutes = match["minutes"] or match["spoken"] or match["fen"]
    offset = (read_number(minutes) or 0) if minutes else 30 * bool(match["half"])
    offset += {"一": 15, "三": 45}.get(match["quarters"], 0)
    offset += {"half past": 30, "quarter past": 15, "quarter to": -15}.get(match["past"], 0)
    if match["meridiem"] and hour % 1:  # "3.30pm"
        hour, offset = hour // 1, round(hour % 1 * 100)
    mark = match["meridiem"] or match["daypart"] or match["half_day"]
    if mark in ("a", "凌晨"):
        hour %= 12
    elif mark == "中午":
        hour += 12 * (hour < 6)
    elif mark and not re.search("morning|早|上午", mark):
        hour += 12 * (hour < 12 or (hour == 12 and "晚" in mark))
    value = hour + offset / 60 + _HAIR * bool(match["more"])
    either_half = not mark and hour <= 12 and not (match["number"] or "").startswith("0")
    return Quantity(*match.span(), value, value, CLOCK, either_half=either_half)


def _joined(text: str, first: Quantity, second: Quantity) -> bool:
    gap = text[first.end : second.start]
    between = gap == " and " and text.endswith("between ", 0, first.start)
    return first.low == first.high and (between or _JOINER.fullmatch(gap) is not None)


def _range(first: Quantity, second: Quantity) -> Quantity:
    unit = second if second.dimension else first
    low = first.low * first.scale / unit.scale if first.dimension else first.low
    high, either_half = second.high, False
    if unit.dimension == CLOCK:
        vague_start = first.either_half or not first.dimension
        vague_end = second.either_half or not second.dimension
        either_half = vague_start and vague_end and low < 7
        if vague_start and not vague_end and low + 12 < high:  # "2-5pm"
            low += 12
        if high <= low:  # "9am-5", or a range that passes midnight
            high += 12 if vague_end and high + 12 > low else 24
    elif high >= 1000 and low < 100:  # "5-10k", "3到5万"
        low *= next((scale for scale in (1e4, 1e3) if high % scale == 0 < low * scale < high), 1)
    low, high = sorted((low, high))
    return Quantity(first.start, second.end, low, high, unit.dimension, unit.scale, either_half)


def _bounded(text: str, quantity: Quantity) -> Quantity:
    """Open one end where a word like "under" or 以上 stands next to a single value."""
    if quantity.low != quantity.high:
        return quantity
    before = _PREFIX.search(text, max(0, quantity.start - 16), quantity.start)
    bound = before or _SUFFIX.match(text, quantity.end)
    if bound is None:
        return quantity
    value = quantity.low
    low, high = {
        "below": (-INFINITY, value - _HAIR),
        "at_most": (-INFINITY, value),
        "above": (value + _HAIR, INFINITY),
        "at_least": (value, INFINITY),
    }[str(bound.lastgroup)]
    start, end = min(quantity.start, bound.start()), max(quantity.end, bound.end())
    return quantity._replace(start=start, end=end, low=low, high=high)
