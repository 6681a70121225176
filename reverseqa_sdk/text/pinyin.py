"""How Han characters sound."""

import re
from functools import cache, lru_cache
from pathlib import Path

TABLE = Path(__file__).with_suffix(".txt")  # a line holds a sound, a space and its characters
_LOOSE_SOUNDS = re.compile("(?<=[zcs])h|(?<=[ie]n)g")


@cache
def _table() -> str:
    return TABLE.read_text(encoding="utf-8")


@lru_cache(maxsize=1 << 14)
def pinyin(character: str) -> str:
    """The commonest reading of a Han character, without its tone."""
    table = _table()
    if (place := table.find(character)) < 0:
        return character
    return table[table.rfind("\n", 0, place) + 1 : table.rfind(" ", 0, place)]


@lru_cache(maxsize=1 << 14)
def loose_sound(character: str) -> str:
    """Pinyin without the distinctions that accents and speech recognisers lose (zh/z, ing/in)."""
    return _LOOSE_SOUNDS.sub("", pinyin(character))
