"""Turn a question and the wanted labels into the arrays that SAGNet's encoder reads (Eq. 20)."""

from typing import Any, NamedTuple

import numpy as np

from reverseqa_sdk.decoding import shape_of
from reverseqa_sdk.generation.placeholders import NAMES, RANKS, Cast
from reverseqa_sdk.questions import Question
from reverseqa_sdk.text.mention import Kind
from reverseqa_sdk.text.names import NameFinder, split_units
from reverseqa_sdk.text.tags import ENTITY_TYPES, PARTS_OF_SPEECH, tag
from reverseqa_sdk.text.tokenizer import END, PAD, Tokenizer

_QUESTION_TOKENS, _OPTION_TOKENS, _LISTED_OPTIONS = 24, 4, 2
_MOST_COUNTED = 5
_LENGTH_STEP = 8  # prompts of one length train together with no mask

# How many values each column takes. 0 is "none" in a token's columns.
TOKEN_COLUMNS = (4, 3, PARTS_OF_SPEECH, ENTITY_TYPES)  # label, option indicator, rich features
FACT_COLUMNS = (2, 6, _MOST_COUNTED + 1, *[len(RANKS) + 1] * 3)  # language, shape, counts
_NAMED, _LISTED = 1, 2


class Prompt(NamedTuple):
    ids: Any  # [B, M]
    features: Any  # [B, M, len(TOKEN_COLUMNS)]
    facts: Any  # [B, len(FACT_COLUMNS)]


class Prompter:
    """Holds what can be worked out from a question alone."""

    def __init__(self, tokenizer: Tokenizer, question: Question, chinese: bool, rich: bool) -> None:
        self._chinese = chinese
        self._options = [tokenizer(names[0]).ids[:_OPTION_TOKENS] for names in question.names]
        text = question.text
        owners, tags = np.full(len(text), -1), np.zeros((len(text), 2), np.int64)
        for mention in NameFinder(question.names).find(split_units(text)):
            if mention.kind == Kind.NAME:
                owners[mention.start : mention.end] = mention.option
        if rich and text:
            tags[:] = [tagged[1:] for tagged in tag(text) for _ in tagged.word]
        tokens = tokenizer(text)
        ids = tokens.ids[-_QUESTION_TOKENS:]
        starts = [start for start, _ in tokens.spans[-_QUESTION_TOKENS:]]
        self._question = list(zip(ids, owners[starts].tolist(), tags[starts].tolist(), strict=True))

    def __call__(self, cast: Cast) -> Prompt:
        rows = [
            (id_, *((cast.labels[owner] + 1, _NAMED) if owner >= 0 else (0, 0)), *tags)
            for id_, owner, tags in self._question
        ]
        # A template must suit the options' grammar, and the question need not name them.
        firsts = [cast.options[word] for word in NAMES if word in cast.options and "a" in word]
        for place in firsts[:_LISTED_OPTIONS]:
            label = cast.labels[place] + 1
            rows += [(id_, label, _LISTED, 0, 0) for id_ in (END, *self._options[place])]
        rows += [(PAD, 0, 0, 0, 0)] * (-len(rows) % _LENGTH_STEP if rows else _LENGTH_STEP)
        table = np.array([rows], np.int64)
        facts = [
            self._chinese,
            shape_of(cast.labels),
            min(len(self._options), _MOST_COUNTED),
            *(min(len(members), len(RANKS)) for members in cast.members),
        ]
        return Prompt(table[..., 0].copy(), table[..., 1:].copy(), np.array([facts], np.int64))


def situation(labels: tuple[int, ...], has_options: bool, chinese: bool) -> str:
    """Replies in one situation mean the same, once their options are placeholders."""
    return (
        f"{'zh' if chinese else 'en'} {'choice' if has_options else 'yes/no'} {shape_of(labels):d}"
    )
