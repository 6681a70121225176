"""Split normalised text into the encoder's word pieces."""

from typing import Any, NamedTuple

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
        loaded = tokenizers.Tokenizer.from_str(definition)
        # From 1.0 on, tokenizers encodes with a compiled object, and gives no offsets.
        self._pieces: Any = loaded.compile() if hasattr(loaded, "compile") else loaded

    def __call__(self, text: str) -> Tokens:
        ids = list(self._pieces.encode(text, add_special_tokens=False).ids)
        spellings = [self._pieces.id_to_token(id_).replace(WORD_START, " ") for id_ in ids]
        tokens, end = Tokens([], []), 0
        for index, id_ in enumerate(ids):
            # A bare space opens nearly every Chinese text: it costs time and says nothing.
            if piece := spellings[index].lstrip(" "):
                start = end + (text[end] == " ")
                end = start + len(piece)
                if id_ == UNKNOWN:  # a run of unknown characters, up to the next piece
                    last = index + 1 == len(ids)
                    end = len(text) if last else text.find(spellings[index + 1], start + 1)
                tokens.ids.append(id_)
                tokens.spans.append((start, end))
        return tokens
