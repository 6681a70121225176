"""TF-IDF cosine between a question and each entry, over character n-grams and word pairs."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from reverseqa_sdk.knowledge.embeddings import Vectors
from reverseqa_sdk.text.normalise import has_han

Words = list[str]
Weights = dict[str, float]


class Idf:
    """Inverse document frequency, smoothed. A document is all the phrasings of one entry."""

    def __init__(self, documents: Sequence[Iterable[str]]) -> None:
        self._documents = len(documents)
        self._counts = Counter(term for document in documents for term in set(document))

    def __call__(self, term: str) -> float:
        return 1 + math.log((1 + self._documents) / (1 + self._counts[term]))


class TfIdf:
    def __init__(self, entries: Sequence[Sequence[Words]]) -> None:
        terms = [list(map(_terms, phrasings)) for phrasings in entries]
        self._idf = Idf([[term for each in entry for term in each] for entry in terms])
        self._count = len(entries)
        self._postings: dict[str, list[tuple[int, float]]] = {}
        for index, entry in enumerate(terms):
            pooled: Weights = defaultdict(float)
            for phrasing in entry:
                for term, weight in self._weigh(phrasing).items():
                    pooled[term] += weight
            for term, weight in _unit_length(pooled).items():
                self._postings.setdefault(term, []).append((index, weight))

    def cosines(self, words: Words) -> Vectors:
        cosines = [0.0] * self._count
        for term, weight in self._weigh(_terms(words)).items():
            for index, other in self._postings.get(term, ()):
                cosines[index] += weight * other
        return np.array(cosines, np.float32)

    def _weigh(self, terms: Weights) -> Weights:
        return _unit_length({term: count * self._idf(term) for term, count in terms.items()})


def _terms(words: Words) -> Weights:
    terms: Weights = defaultdict(float)
    for word in words:
        text, sizes = (word, (1, 2)) if has_han(word) else (f" {word} ", (3, 4))
        grams = [text[at : at + size] for size in sizes for at in range(len(text) - size + 1)]
        for gram in grams:
            terms[gram] += len(grams) ** -0.25  # or long words would outvote the rest
    for pair in pairwise(words):
        terms["+".join(pair)] += 1
    return terms


def _unit_length(weights: Weights) -> Weights:
    length = math.hypot(*weights.values())
    return {term: weight / length for term, weight in weights.items()}
