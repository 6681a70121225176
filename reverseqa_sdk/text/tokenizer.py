"""Split normalised text into the encoder's word pieces."""

import json
from functools import lru_cache
from typing import Any, NamedTuple

import tokenizers

from reverseqa_sdk.text.tags import load_jieba

# Normalised text has no capitals, so nothing that a customer types can spell these pieces.
SPECIAL_PIECES = ("<START>", "<PAD>", "<END>", "<UNKNOWN>")
START, PAD, END, UNKNOWN = range(len(SPECIAL_PIECES))
WORD_START = "▁"


class Tokens(NamedTuple):
    ids: list[int]
    spans: list[tuple[int, int]]


class _Words:
    """The paper's tokens, behind the interface of a `tokenizers.Tokenizer`."""

    def __init__(self, definition: str) -> None:
        words = [*json.loads(definition)["words"], WORD_START]
        self._ids = {word.replace(WORD_START, " "): id_ for id_, word in enumerate(words)}
        self.id_to_token = words.__getitem__

    def encode(self, text: str, add_special_tokens: bool) -> Tokens:
        ids: list[int] = []
        for word in load_jieba().cut(text, HMM=False):
            for part in [word] if word in self._ids else word:  # a rare word is spelt out
                id_ = self._ids.get(part, UNKNOWN)
                ids += [] if ids[-1:] == [id_] == [UNKNOWN] else [id_]
        return Tokens(ids, [])


class Tokenizer:
    def __init__(self, definition: str) -> None:
        """`definition` is the text of a tokenizer.json, or of a list of jieba's words."""
        self.definition = definition
        is_word_list = definition.startswith('{"words"')
        loaded = _Words(definition) if is_word_list else tokenizers.Tokenizer.from_str(definition)
        # From 1.0 on, tokenizers encodes with a compiled object, and gives no offsets.
        self._pieces: Any = loaded.compile() if hasattr(loaded, "compile") else loaded
        self._spelling = lru_cache(1 << 13)(
            lambda id_: str(self._pieces.id_to_token(id_)).replace(WORD_START, " ")
        )

    def __call__(self, text: str) -> Tokens:
        ids = list(self._pieces.encode(text, add_special_tokens=False).ids)
        spellings = list(map(self._spelling, ids))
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
