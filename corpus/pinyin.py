"""Write the SDK's table of pinyin from pypinyin's: python -m corpus.pinyin

pypinyin takes 60 MB and a quarter of a second to import, and serving needs one reading a character.
"""

import sys
from collections import defaultdict

from pypinyin import lazy_pinyin

from reverseqa_sdk.text.normalise import has_han
from reverseqa_sdk.text.pinyin import TABLE

_CREDIT = "# Written by corpus/pinyin.py, from the readings in pypinyin (MIT licence).\n"


def table() -> str:
    sounds: dict[str, str] = defaultdict(str)
    for character in filter(has_han, map(chr, range(sys.maxunicode))):
        if (sound := lazy_pinyin(character)[0]) != character:
            sounds[sound] += character
    return _CREDIT + "".join(f"{sound} {sounds[sound]}\n" for sound in sorted(sounds))


if __name__ == "__main__":
    TABLE.write_text(table(), encoding="utf-8")
