"""Find references to options by their place in the list."""

import re
from collections.abc import Iterator, Sequence

from reverseqa_sdk.text.mention import Kind, Mention
from reverseqa_sdk.text.numerals import NUMBER, ORDINAL, false_ones, read_number

_NOUN = r"(?: (?:ones?|options?|choices?|items?)(?![a-z])|个|项|种|条|款)?"
_COUNT = "two|three|four|five|couple|[2-9](?![0-9])|[两二三四五六俩仨]"
_POSITION = re.compile(
    rf"(?:(?<![a-z])(?:first |top |前面?那?|头)(?P<head>{_COUNT})"
    rf"|(?<![a-z])(?:last |bottom |final |最?后面?那?)(?P<tail>{_COUNT})"
    rf"|(?P<from_end>{ORDINAL}|next)[ -](?:(?:to|from)[ -](?:the )?)?(?:last|bottom|end)"
    rf"|倒数第?(?P<from_end_zh>{NUMBER})"
    r"|(?P<penultimate>penultimate|last but one|one before (?:the )?last)"
    rf"|(?P<ordinal>{ORDINAL})"
    rf"|(?:第 ?|选项 ?|#|(?<![a-z])(?:option|number|choice|item|no\.) ?#?)(?P<marked>{NUMBER})"
    r"|(?<![a-z])(?P<first>former|top(?= (?:one|option))|前者|[头前]一?个|最?[前上]面的?那?一?)"
    r"|(?<![a-z])(?P<last>last|latter|final|bottom|后者|最后面?的?那?一?|后一?个|最?[后下]面的?那?一?|末尾)"
    r"|(?<![a-z])(?P<middle>middle|中间的?那?一?)"
    r"|(?:(?<![a-z])(?:option|letter|choice) |选项? ?)(?P<marked_letter>[a-z])"
    rf")(?![a-z]){_NOUN}"
    rf"|(?<![a-z0-9$€£¥:])(?<![0-9]\.)(?P<bare>{NUMBER})(?![a-z0-9%]|[:.][0-9])"
    r"|(?<![a-z0-9'.])(?P<letter>[b-h]|a(?! "
    r"(?!and\b|or\b|please|pls|is\b|then|thanks|for\b|[b-h]\b)[a-z0-9$]))(?![a-z0-9']|-[a-z]{2}|\.m)"
)
_FOLLOWS_HAN_NUMBER = re.compile(r"$|[^\w]|[和跟与或及到至吧啊呀呢号就了的都也不还]")
_THROUGH = re.compile(r" ?(?:-|~|to|through|thru|到|至) ?(?:the )?")
# A bare "first" or "middle" is left out: it may be a cabin or a seat that is not on the list.
_ONLY_A_PLACE = re.compile(
    rf"(?:the )?(?:{ORDINAL}|last) (?:one|option)|(?:option|选项) ?{NUMBER}"
    rf"|(?:第{NUMBER}|最后一)[个项]"
)


def is_only_a_place(text: str) -> bool:
    return _ONLY_A_PLACE.fullmatch(text) is not None


def find_positions(text: str, count: int, bare_numbers: bool) -> Iterator[Mention]:
    """Yield a mention for each place named in `text`, among `count` options."""
    previous: Mention | None = None
    no_numbers = false_ones(text)
    for match in _POSITION.finditer(text):
        kind = Kind.INDEX if match.lastgroup in ("bare", "letter") else Kind.POSITION
        usable = bare_numbers and match.start() not in no_numbers
        if match.lastgroup == "bare" and not (usable and _stands_alone(match)):
            continue
        for place in _places(match, count):
            if not 1 <= place <= count:
                continue
            if previous and _THROUGH.fullmatch(text, previous.end, match.start()):
                for between in range(previous.option + 1, place - 1):
                    yield Mention(between, previous.start, match.end(), kind)
            previous = Mention(place - 1, *match.span(), kind)
            yield previous


def _stands_alone(match: re.Match[str]) -> bool:
    text, number = match.string, match["bare"]
    return number.isascii() or _FOLLOWS_HAN_NUMBER.match(text, match.end()) is not None


def _places(match: re.Match[str], count: int) -> Sequence[int]:
    """The places that a match names, counted from 1."""
    group = str(match.lastgroup)
    word = match[group]
    fixed = {
        "first": [1],
        "last": [count],
        "penultimate": [count - 1],
        "middle": sorted({(count + 1) // 2, count // 2 + 1}) if count > 2 else [],
    }
    if group in fixed:
        return fixed[group]
    if group.endswith("letter"):
        return [ord(word) - ord("a") + 1]
    value = 2.0 if word in ("next", "couple") else read_number(word)
    if value is None or not value.is_integer():
        # 第一二个 lists two places where 一二个 would be an estimate.
        digits = word if group == "marked" and not word.isascii() else ""
        return [int(read_number(digit) or 0) for digit in digits if digit not in "百千万亿"]
    number = int(value)
    if group == "head":
        return range(1, number + 1)
    if group == "tail":
        return range(count - number + 1, count + 1)
    return [count + 1 - number if group.startswith("from_end") else number]
