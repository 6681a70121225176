"""Visible marks of how a reply is put. They help to find the styles, and they name them."""

import re
from collections.abc import Sequence

from reverseqa_sdk.generation.placeholders import NAMES, PLACE

_MARKS = {
    "polite": r"\b(please|pls|thanks?|kindly|cheers|grateful)\b|请|谢|麻烦|劳驾|不好意思",
    "asking": r"\?|吗|好不好|行不行|能不能|可不可以",
    "hedged": r"\b(maybe|probably|guess|think|perhaps|suppose|reckon|might|lean\w*)\b"
    "|(?<![不么])可能|应该|大概|也许|觉得|好像|估计|感觉|认为|比较",
    "emphatic": r"!|\b(definitely|of course|absolutely|never|obviously|certainly|for sure|no way"
    r"|really|totally|always)\b|当然|肯定|必须|(?<!不)一定|绝对|千万|坚决|非常|特别|果断",
    "casual": r"\b(yeah|yep|yup|nah|nope|gonna|wanna|gimme|lol|ugh|oh|um+|hm+|ok|okay|cool)\b"
    "|[啊呀啦哈呗嘛哦咯吧嗯呃哎咱啥]",
    "self-correcting": r"\b(actually(,| no| make)|no,? wait|wait,|i meant?\b"
    "|scratch|second thought|switch)"
    "|[,。](算了|不对|等等).|改[成主]|[说打点选]错|换成",
    "first-person": r"^i\b|^我",
}
_PATTERNS = [re.compile(pattern) for pattern in _MARKS.values()]
TRAITS = (*_MARKS, "terse", "wordy", "contrasting", "by position")


def traits(words: Sequence[str], text: str) -> list[bool]:
    """`text` is the template as it is shown, normalised."""
    length = sum(word[0].isalpha() or word[0] == "<" for word in words)
    return [
        *(pattern.search(text) is not None for pattern in _PATTERNS),
        length <= 2,
        length >= 10,
        len({NAMES[word][0] for word in words if word in NAMES}) > 1,
        PLACE in words,
    ]
