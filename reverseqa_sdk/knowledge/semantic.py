"""The semantic cosine between a question and each entry, on one scale for any embedder."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from reverseqa_sdk.errors import InvalidInputError
from reverseqa_sdk.knowledge.embeddings import Vectors, unit_length
from reverseqa_sdk.text.normalise import has_han

Embed = Callable[[list[str]], ArrayLike]

# Some embedders put any two sentences at a cosine of 0.8. Less the mean of unrelated questions,
# unrelated means about 0 for all of them. A large FAQ supplies that mean, and a small one cannot.
_UNRELATED = """What is the weather like today? How do I make pancakes? Who wrote this book?
Can you play some music? Where can I buy a bicycle? Is the museum open on Sunday?
Why is my screen so dark? How much does a haircut cost? When is the next election?
Do I need to water the plants? Which team won the match? Could you remind me to call my sister?
今天天气怎么样? 煎饼怎么做? 这本书是谁写的? 能放点音乐吗? 哪里可以买自行车? 博物馆周日开门吗?
为什么我的屏幕这么暗? 理发多少钱? 下次选举是什么时候? 我需要给花浇水吗? 哪个队赢了比赛?
可以提醒我给姐姐打电话吗"""
_UNRELATED_WEIGHT = 8  # each counts as this many of the FAQ's own phrasings


class Semantic:
    def __init__(self, entries: Sequence[Sequence[str]], embed: Embed) -> None:
        self._embed = embed
        phrasings = [phrasing for entry in entries for phrasing in entry]
        texts = phrasings + [f"{question.strip()}?" for question in _UNRELATED.split("?")]
        vectors = self._vectors(texts)
        chinese = np.array([has_han(text) for text in texts])
        weights = np.where(np.arange(len(texts)) < len(phrasings), 1, _UNRELATED_WEIGHT)
        self._centres = np.array(
            [np.average(vectors, 0, weights * (chinese == each)) for each in (False, True)],
            np.float32,
        )
        centred = unit_length(vectors - self._centres[chinese.astype(int)])[: len(phrasings)]
        starts = np.cumsum([0, *map(len, entries[:-1])])
        self._entries = unit_length(np.add.reduceat(centred, starts))

    def cosines(self, text: str) -> Vectors:
        [vector] = self._vectors([text])
        if len(vector) != self._entries.shape[1]:
            raise InvalidInputError("embed must return vectors of the same length on every call.")
        return self._entries @ unit_length(vector - self._centres[int(has_han(text))])

    def _vectors(self, texts: list[str]) -> Vectors:
        embedded = self._embed(texts)
        try:
            vectors = np.asarray(embedded, np.float32)
        except (TypeError, ValueError):
            vectors = np.zeros(0, np.float32)
        if vectors.ndim != 2 or len(vectors) != len(texts) or not np.isfinite(vectors).all():
            raise InvalidInputError("embed must return one vector of finite numbers for each text.")
        return unit_length(vectors)
