"""Which language to speak in, given a question."""

import re
from collections.abc import Sequence

from reverseqa_sdk.text.normalise import HAN

_ENGLISH_FRAME = re.compile(r"[A-Z][a-z]* [^吗嗎呢吧您你请請哪是要]*\?")


def is_chinese(question: str, options: Sequence[str]) -> bool:
    """Go by the question's own words, since option names are often in the other language."""
    own = question
    for option in sorted(options, key=len, reverse=True):
        own = own.replace(option, " ")
    if _ENGLISH_FRAME.fullmatch(own.strip()):
        return False  # "Order 宫保鸡丁?"
    for text in (own, " ".join(options)):
        characters, words = len(re.findall(f"[{HAN}]", text)), len(re.findall("[A-Za-z]+", text))
        if characters or words:
            return characters >= words or (characters > 0 and text.rstrip().endswith(("？", "。")))
    return False


def join_options(options: Sequence[str], chinese: bool, last: str) -> str:
    """List options, with `last` before the last one."""
    comma = "、" if chinese else ", "
    return last.join(filter(None, [comma.join(options[:-1]), *options[-1:]]))
