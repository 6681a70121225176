"""Split normalised text into the encoder's word pieces."""

from typing import NamedTuple

import tokenizers

# Normalised text has no capitals, so nothing that a customer types can spell these pieces.
SPECIAL_PIECES = ("<START>", "<PAD>", "<END>", "<UNKNOWN>")
START, PAD, END, UNKNOWN = range(len(SPECIAL_PIECES))
WORD_START = "▁"


class Tokens(NamedTuple):
    ids: list[int]
    spans: list[tuple[int, int]]


class Tokenizer:
    def __init__(self, definition: str) -> None:
        """`definition` is the text of a tokenizer.json."""
        self.definition = definition
        self._pieces = tokenizers.Tokenizer.from_str(definition)
        self._space = self._pieces.token_to_id(WORD_START)

    def __call__(self, text: str) -> Tokens:
        encoding = self._pieces.encode(text, add_special_tokens=False)
        tokens = Tokens([], [])
        for piece, (start, end) in zip(encoding.ids, encoding.offsets, strict=True):
            # A bare space opens nearly every Chinese text: it costs time and says nothing.
            if piece != self._space:
                tokens.ids.append(piece)
                tokens.spans.append((start + (text[start] == " "), end))
        return tokens
