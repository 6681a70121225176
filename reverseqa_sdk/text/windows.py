"""Cut a long reply into windows that the network can read."""

import re
from collections.abc import Iterator

from reverseqa_sdk.text.tokenizer import Tokens

READ_TOKENS = 192  # the most that the network reads in one pass
SKIM_TOKENS = 128  # a longer reply is skimmed in windows first
_SMALLEST_WINDOW, _LARGEST_WINDOW = 32, 60
_BREAKS = [re.compile(pattern) for pattern in (r"[。!?]|\.(?= )", "[,;、]", ".(?= )")]


def split_windows(text: str, tokens: Tokens, slots: int) -> Iterator[str]:
    """Cut at the end of a sentence where there is one, else at a clause or a word."""
    # Every window pays for all the options' `slots` again, so a long list gets larger windows.
    size = min(_SMALLEST_WINDOW + slots // 4, _LARGEST_WINDOW)
    first = start = 0
    while len(tokens.ids) - first > size:
        candidates = range(first + size - 1, first + size // 4, -1)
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
