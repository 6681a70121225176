"""Read numbers in digits, English words and Chinese characters."""

import re
from functools import lru_cache

CARDINALS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
).split()
ORDINALS = (
    "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth "
    "thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth"
).split()
TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_VALUES = (
    {word: value for words in (CARDINALS, ORDINALS) for value, word in enumerate(words)}
    | {word: value * 10 for value, word in enumerate(TENS, 2)}
    | {word[:-1] + "ieth": value * 10 for value, word in enumerate(TENS, 2)}
    | {"a": 1, "a couple": 2, "and": 0, "of": 0}
)
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1e3, "grand": 1e3, "million": 1e6}
_SUFFIXES = _SCALES | {"k": 1e3, "w": 1e4, "百": 100, "千": 1e3, "万": 1e4, "亿": 1e8}

_TEN = "|".join(TENS)
SMALL_NUMBER = (
    rf"(?:(?:{_TEN})(?:[ -](?:{'|'.join(CARDINALS[1:10])}))?|{'|'.join(CARDINALS)})(?![a-z])"
)
_SCALE = rf"(?:{'|'.join(_SCALES)})(?![a-z])"
_ENGLISH = (
    rf"(?<![a-z])(?:(?:{SMALL_NUMBER}|a(?: couple)?) {_SCALE}"
    rf"(?: (?:and )?(?:{SMALL_NUMBER}|{_SCALE})){{0,5}}|{SMALL_NUMBER}|a couple(?: of)?(?![a-z]))"
)
_DIGITS = r"(?<!\d)(?:[0-9]{1,3}(?:,[0-9]{3}){1,3}|[0-9]{1,12})(?:\.[0-9]{1,4})?(?!\d)"
_SUFFIX = rf" ?(?:{_SCALE}|[kw](?![a-z])|千(?![克米瓦])|[百万亿])"
_CHINESE = "(?:[零一二两三四五六七八九十][零一二两三四五六七八九十百千万亿]{0,11}|[俩仨])"

# Regular expressions without groups, to be embedded in others.
NUMBER = rf"(?:{_DIGITS}(?:{_SUFFIX})?|{_ENGLISH}|{_CHINESE})"
ORDINAL = (
    rf"(?<![a-z0-9])(?:[0-9]{{1,3}}(?:st|nd|rd|th)|(?:(?:{_TEN})[ -])?(?:{'|'.join(ORDINALS)})"
    rf"|(?:{'|'.join(word[:-1] for word in TENS)})ieth)(?![a-z])"
)

# "One" and 一 are often no numbers at all: "the red one", 一共.
_NO_NUMBER = re.compile(
    r"(?<![a-z])(?!(?:and|or|not|but|just|only|for|at|take|pick|with|except|number) )[a-z']+ (one)"
    r"(?: please| pls| is| then| for| with| that| on| in| at|$|(?! ))"
    "|(一)(?:[共起般样直定下些切边会旦]|点[点儿都也]|个人都)"
)


def false_ones(text: str) -> set[int]:
    """The indexes at which a "one" or 一 starts that counts nothing."""
    return {match.start(match.lastindex or 0) for match in _NO_NUMBER.finditer(text)}


@lru_cache(maxsize=4096)
def read_number(text: str) -> float | None:
    """The value of a match of NUMBER or ORDINAL, or None where it has none ("万万")."""
    if digits := re.match(r"([0-9,.]+) ?(.*)", text):
        return float(digits[1].replace(",", "")) * _SUFFIXES.get(digits[2], 1)
    return _read_english(text) if text.isascii() else _read_chinese(text)


def _read_english(text: str) -> float:
    total = group = 0.0
    for word in re.findall("a couple|[a-z]+", text):
        if word not in _SCALES:
            group += _VALUES[word]
        elif _SCALES[word] < 1000:
            group *= _SCALES[word]
        else:
            total, group = total + group * _SCALES[word], 0
    return total + group


def _read_chinese(text: str) -> float | None:
    import cn2an

    text = text.replace("俩", "两").replace("仨", "三")
    # Neighbouring digits give an estimate: 三四百 is "three or four hundred".
    if estimate := re.fullmatch(
        "(十?)([一二两三四五六七八])([二两三四五六七八九])([十百千万]*)", text
    ):
        ends = [estimate[1] + estimate[side] + estimate[4] for side in (2, 3)]
    else:
        ends = [text]
    try:
        return sum(float(cn2an.cn2an(end, "smart")) for end in ends) / len(ends)
    except (ValueError, KeyError, IndexError):
        return None
