"""Tell a slip from another word: "tusday" is Tuesday, and "thursday" is not."""

import re
from functools import cache, lru_cache
from pathlib import Path

from rapidfuzz.distance import OSA, Postfix

from reverseqa_sdk.text.numerals import NUMBER, ORDINAL

WORDS = Path(__file__).with_name("words.txt")
_NUMERAL = re.compile(f"{NUMBER}|{ORDINAL}")
_OPPOSITE = re.compile(r"(\w+) (?:un|i[lmnr]|de|no)\1")
# What British and American spellings of a word, or its inflections, differ in.
_VARIATIONS = [
    (re.compile(pattern), plain)
    for pattern, plain in [
        (r"(?<=..)our", "or"),
        (r"(?<=[bt])re(?=s?$)", "er"),
        (r"men$", "man"),
        (r"(?<=..)ies$", "y"),
        (r"(?<=..[iyn])[zc](?=[ei])", "s"),
        (r"(?<=...)(l)\1|(s)\2", r"\1\2"),
        (r"^grey", "gray"),
        (r"^tyre", "tire"),
        (r"(?<=....)(?:e[ds]?|ing|y)$", ""),
    ]
]


@cache
def _words() -> bytes:
    return WORDS.read_bytes().replace(b"\r", b"")


@lru_cache(maxsize=1 << 12)
def is_word(text: str) -> bool:
    """Whether this is a common English word or name, or a Chinese place that has a homophone."""
    return f"\n{text}\n".encode() in _words()


def are_numerals(typed: str, word: str) -> bool:
    """Numbers that sound or look alike are still different: 四 and 十, "six" and "sixty"."""
    return bool(_NUMERAL.fullmatch(typed) and _NUMERAL.fullmatch(word))


def is_typo(typed: str, word: str, edits: float) -> bool:
    if edits > _slack(typed, word) or _OPPOSITE.fullmatch(" ".join(sorted([typed, word], key=len))):
        return False
    swapped = edits == 1 and sorted(typed) == sorted(word)  # "diary" for Dairy
    return swapped or not is_word(typed) or _plain(typed) == _plain(word)


def same_stem(typed: str, word: str) -> bool:
    """Whether one is an abbreviation or inflection of the other: "wed", "delivered"."""
    return (
        word.startswith(typed)
        or (len(word) > 3 and typed.startswith(word))
        or (len(typed) > 5 and typed[:6] == word[:6])
    )


def resembles(typed: str, word: str) -> bool:
    """Whether they could be taken for each other: "iran" and "iraq", "import" and "export"."""
    if typed.isdigit() or word.isdigit():
        return len(typed) == len(word) > 1 and OSA.distance(typed, word) <= 1
    ending = Postfix.similarity(typed, word)
    return min(len(typed), len(word)) > 2 and (
        OSA.distance(typed, word) <= _slack(typed, word)
        or (ending > 3 and 2 * ending > max(len(typed), len(word)))
        or same_stem(typed, word)
    )


def _slack(typed: str, word: str) -> int:
    """How many edits still count as a typo."""
    longest = max(len(typed), len(word))
    if longest < 5:
        return int(typed[0] == word[0] and (longest == 4 or sorted(typed) == sorted(word)))
    return 2 if longest > 7 or (longest > 5 and typed[:2] == word[:2]) else 1


def _plain(word: str) -> str:
    for pattern, plain in _VARIATIONS:
        word = pattern.sub(plain, word)
    return word
