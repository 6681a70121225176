"""Read the replies to one question: from normalised text to labels and a confidence."""

import unicodedata
from collections import Counter
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from reverseqa_sdk.confidence import DOUBTFUL, Calibration, has_unread_words
from reverseqa_sdk.decoding import Decoded, decode
from reverseqa_sdk.questions import Question
from reverseqa_sdk.results import Label
from reverseqa_sdk.runtime.backend import Backend
from reverseqa_sdk.text.features import Featuriser, Reply
from reverseqa_sdk.text.mention import Kind, Mention
from reverseqa_sdk.text.normalise import without_full_stops
from reverseqa_sdk.text.positions import is_only_a_place
from reverseqa_sdk.text.tokenizer import Tokenizer
from reverseqa_sdk.text.windows import READ_TOKENS, SKIM_TOKENS, split_windows

_NEARLY = 0.97
# The options of a yes/no question, as a slot's follow-up offers them.
_YES_OR_NO = {"yes": Label.CHOSEN, "是": Label.CHOSEN, "no": Label.UNCHOSEN, "否": Label.UNCHOSEN}


class Model(NamedTuple):
    backend: Backend
    tokenizer: Tokenizer
    option_slots: int
    calibration: Calibration


class Reading(NamedTuple):
    decoded: Decoded
    confidence: float
    indifferent: bool
    mentions: list[Mention]
    by_network: bool = True  # false where a rule set the confidence, and not the calibration


class Reader:
    """Everything that can be kept between the replies to one question."""

    def __init__(self, model: Model, question: Question) -> None:
        self._model = model
        self._question = question
        owners = Counter(name for names in question.names for name in set(names))
        self._exact = {
            name: option
            for option, names in enumerate(question.names)
            for name in names
            if owners[name] == 1 or name == names[0]
        }
        self._all_names = "\n".join(owners)

    @cached_property
    def _featuriser(self) -> Featuriser:
        return Featuriser(self._model.tokenizer, *self._question, self._model.option_slots)

    @cached_property
    def _memory(self) -> Any:
        return self._model.backend.remember(self._featuriser.context)

    def read(self, text: str) -> Reading:
        count = len(self._question.names) or 1
        bare = without_full_stops(text)
        for name in (text, bare):
            if name in self._exact:
                option = self._exact[name]
                labels = [Label(place == option) for place in range(count)]
                return _certain(labels, [Mention(option, 0, len(name), Kind.NAME)])
            if name in _YES_OR_NO and count == 1:
                return _certain([_YES_OR_NO[name]], [])
        if all(
            unicodedata.category(character)[0] in "PZ" or character in "~^|" for character in text
        ):
            return _certain([Label.UNCERTAIN] * count, [])
        reply = self._featuriser.reply(text)
        if len(reply.mentions) == 1 and is_only_a_place(bare):
            [mention] = reply.mentions
            if mention.kind == Kind.POSITION:
                return _certain([Label(n == mention.option) for n in range(count)], [mention])
        reading = (
            self._read_long(reply) if len(reply.tokens.ids) > SKIM_TOKENS else self._run(reply)
        )
        return _doubted(reading) if has_unread_words(text, self._all_names) else reading

    def _run(self, reply: Reply) -> Reading:
        # One reply a run: int8 scales activations per tensor, so neighbours would sway a result.
        logits = self._model.backend.score(self._memory, self._featuriser.turn([reply]))
        decoded = decode(logits.labels[0], logits.shapes[0])
        confidence = self._model.calibration(decoded.chance, reply.text, len(self._question.names))
        indifferent = decoded.labels.count(Label.CHOSEN) > 1 and logits.indifferent[0] > 0
        return Reading(decoded, confidence, bool(indifferent), reply.mentions)

    def _read_long(self, reply: Reply) -> Reading:
        """Skim every window, then read together the ones that bear on the question."""
        windows = [self._featuriser.reply(text) for text in split_windows(reply.text, reply.tokens)]
        relevance = [self._relevance(window) for window in windows]
        # Small talk that half seems to decide something would drown out the window that does.
        bar = _NEARLY * max(relevance)
        wanted = [index for index in reversed(range(len(windows))) if relevance[index] >= bar]
        kept: list[int] = []
        for index in wanted:
            if sum(len(windows[each].tokens.ids) for each in [*kept, index]) <= READ_TOKENS - 8:
                kept.insert(0, index)
        condensed = self._featuriser.reply(" ".join(windows[index].text for index in kept))
        reading = self._run(condensed)._replace(mentions=reply.mentions)
        # A later window may take it all back: "on second thought, never mind" names nothing.
        settled = all(value < 0.5 for value in relevance[kept[-1] + 1 :])
        return reading if settled and len(kept) == len(wanted) else _doubted(reading)

    def _relevance(self, window: Reply) -> float:
        """The chance that a window decides something; 1 if it names an option."""
        if any(mention.kind == Kind.NAME and not mention.inexact for mention in window.mentions):
            return 1.0
        return 1 - float(self._run(window).decoded.probabilities[:, Label.UNCERTAIN].min())


def _certain(labels: list[Label], mentions: list[Mention]) -> Reading:
    return Reading(Decoded(tuple(labels), np.eye(3)[labels], 1.0), 1.0, False, mentions, False)


def _doubted(reading: Reading) -> Reading:
    return reading._replace(confidence=min(reading.confidence, DOUBTFUL), by_network=False)
