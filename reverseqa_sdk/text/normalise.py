"""Fold away the differences that never change what a reply means."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

import attrs

HAN = "\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U0003134f"
_HAN = re.compile(f"[{HAN}]")
_LOOKALIKES = str.maketrans("‘’`“”–—−〜▁", "'''\"\"---~_")
_VARIATION_SELECTORS_AND_ACCENTS = re.compile("[\u0300-\u036f\ufe00-\ufe0f\u20e3]")


@attrs.frozen
class Normalised:
    """Folded text, and for each of its characters the index of the one that it came from."""

    text: str
    origins: tuple[int, ...]

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        return self.origins[start], self.origins[end - 1] + 1


def has_han(text: str) -> bool:
    return _HAN.search(text) is not None


def without_full_stops(text: str) -> str:
    """Normalised text less its closing marks, to tell whether it is exactly one option."""
    return text.rstrip(" .!。")


@cache
def _simplifier() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


@lru_cache(maxsize=1 << 15)
def fold_character(character: str) -> str:
    """Fold width, case, accents and Traditional forms. The result may be empty or longer."""
    category = unicodedata.category(character)
    if character.isspace() or category in ("Cc", "Cs"):
        return " "
    if category == "Cf":
        return ""
    decomposed = unicodedata.normalize("NFKD", character).casefold()
    folded = unicodedata.normalize("NFC", _VARIATION_SELECTORS_AND_ACCENTS.sub("", decomposed))
    # One character at a time, so that a name folds the same way in every context.
    return _simplifier().convert(folded) if has_han(folded) else folded.translate(_LOOKALIKES)


def normalise(text: str) -> Normalised:
    """Fold every character, trim the ends and leave one space between words."""
    characters: list[str] = []
    origins: list[int] = []
    for index, original in enumerate(text):
        for character in fold_character(original):
            if character != " " or (characters and characters[-1] != " "):
                characters.append(character)
                origins.append(index)
    if characters and characters[-1] == " ":
        del characters[-1], origins[-1]
    return Normalised("".join(characters), tuple(origins))
