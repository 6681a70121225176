"""Cut a long reply into windows that the network can read."""

import re
from collections.abc import Iterator

from reverseqa_sdk.text.tokenizer import Tokens

READ_TOKENS = 192  # the most that the network reads in one pass
SKIM_TOKENS = 128  # a longer reply is skimmed in windows first
WINDOW_TOKENS = 24
_BREAKS = [re.compile(pattern) for pattern in (r"[。!?]|\.(?= )", "[,;、]", ".(?= )")]


def split_windows(text: str, tokens: Tokens) -> Iterator[str]:
    """Cut at the end of a sentence where there is one, else at a clause or a word."""
    first = start = 0
    while len(tokens.ids) - first > WINDOW_TOKENS:
        candidates = range(first + WINDOW_TOKENS - 1, first + WINDOW_TOKENS // 4, -1)
        breaks = (
            index
            for pattern in _BREAKS
            for index in candidates
            if pattern.match(text, tokens.spans[index][1] - 1)
        )
        last = next(breaks, candidates[0])
        end = tokens.spans[last][1]
        yield text[start:end].strip()
        first, start = last + 1, end
    yield text[start:].strip()
