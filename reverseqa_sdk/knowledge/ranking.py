"""Find the FAQ entry nearest to a question, and the chance that it is the right one."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reverseqa_sdk.knowledge.asking import nouns, topic_words
from reverseqa_sdk.knowledge.embeddings import Vectors, split_words, word_vectors
from reverseqa_sdk.knowledge.semantic import Embed, Semantic
from reverseqa_sdk.knowledge.tfidf import Idf, TfIdf, Words
from reverseqa_sdk.text.normalise import has_han

_SHORTLIST = 10
_LEAST_RIVAL = 0.3  # about what the runner-up reaches by chance, where there is one
_UNLIKE, _ALIKE = 0.3, 0.6  # word cosines: "shop" and "store" have 0.3, "pet" and "pets" 0.8
_LARGE = 200  # phrasings


class Evidence(NamedTuple):
    similarity: float
    rival: float  # the runner-up's similarity
    swapped: float  # how far a topic word stands in for the entry's: "my bike" for "my pet"
    familiar: float  # how far the entry has every topic word of the question


# Logistic regressions on the evidence, with the intercept last. `swapped` weighs more than its
# fitted share, since a wrong answer is worse than none.
_BUNDLED = (10.2, -8.9, -4.0, 1.5, -0.3)
_CALLERS = (14.7, -10.3, -4.0, 0.5, -2.0)


class Ranker:
    def __init__(self, entries: Sequence[Sequence[str]], embed: Embed | None) -> None:
        self._words = [list(map(split_words, phrasings)) for phrasings in entries]
        self._pooled = [sorted({word for each in entry for word in each}) for entry in self._words]
        self._idf = Idf(self._pooled)
        self._lexical = TfIdf(self._words)
        self._semantic = Semantic(entries, self._embed if embed is None else embed)
        self._coefficients = _BUNDLED if embed is None else _CALLERS
        # In a large FAQ, rivals catch near misses, and many phrasings show which words may vary.
        self._strictness = 1 / (1 + (sum(map(len, entries)) / _LARGE) ** 2)

    def best(self, text: str) -> tuple[int, float]:
        """The index of the nearest entry, and its score."""
        index, evidence = self.weigh(text)
        log_odds = float(np.dot(self._coefficients, [*evidence, 1]))
        return index, 1 / (1 + math.exp(-log_odds))

    def weigh(self, text: str) -> tuple[int, Evidence]:
        words = split_words(text)
        if not words:
            return 0, Evidence(0, 1, 1, 0)
        cosines = self._lexical.cosines(words) + 2 * self._semantic.cosines(text)
        vectors, weights = word_vectors(words), self._weights(words)
        similarities = {}
        for index in np.argsort(-cosines, kind="stable")[:_SHORTLIST].tolist():
            nearest = (vectors @ word_vectors(self._pooled[index]).T).max(1, initial=0)
            covered = np.average(_between(nearest, 0.2, 1), weights=weights)
            similarities[index] = float(cosines[index] + covered) / 4
        index = max(similarities, key=similarities.__getitem__)
        similarity = similarities.pop(index)
        missing = min(_gap(each, words) for each in self._words[index])
        foreign = _gap(words, self._pooled[index]) if nouns(" ".join(words)) else 1
        rival = max([_LEAST_RIVAL, *similarities.values()])
        swapped, familiar = self._strictness * missing * foreign, self._strictness * (1 - foreign)
        return index, Evidence(similarity, rival, swapped, familiar)

    def _weights(self, words: Words) -> Vectors:
        return np.array([self._idf(word) for word in words], np.float32)

    def _embed(self, texts: list[str]) -> Vectors:
        return np.array(
            [self._weights(each) @ word_vectors(each) for each in map(split_words, texts)]
        )


def _gap(words: Words, others: Words) -> float:
    """From 0, where every topic word has its like among `others`, to 1 where one has none."""
    topics = [word for word in words if topic_words(word)]
    if not topics:
        return 1.0
    nearest = (word_vectors(topics) @ word_vectors(others).T).max(1, initial=0)
    # The tokenizer cuts the same Chinese characters in different places in different sentences.
    characters = set(filter(has_han, "".join(others)))
    shared = [sum(map(characters.__contains__, word)) / len(word) for word in topics]
    return 1 - float(np.maximum(_between(nearest, _UNLIKE, _ALIKE), shared).min())


def _between(values: Vectors, low: float, high: float) -> Vectors:
    return np.clip((values - low) / (high - low), 0, 1)
