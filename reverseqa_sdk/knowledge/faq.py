"""`Faq`: answer a question with the entry that asks the same thing."""

from collections.abc import Iterable, Sequence
from numbers import Real
from pathlib import Path

from reverseqa_sdk.errors import InvalidInputError
from reverseqa_sdk.knowledge.answers import Answer, Entry, check_list
from reverseqa_sdk.knowledge.asking import split_message
from reverseqa_sdk.knowledge.files import read_entries
from reverseqa_sdk.knowledge.ranking import Ranker
from reverseqa_sdk.knowledge.semantic import Embed
from reverseqa_sdk.questions import MAX_ANSWER_CHARACTERS, Option, check_text
from reverseqa_sdk.text.normalise import normalise

DEFAULT_THRESHOLD = 0.7
MAX_PHRASINGS = 10_000


class Faq:
    """Safe to share between threads and to pickle, if `embed` is."""

    def __init__(
        self,
        entries: Iterable[Entry],
        *,
        embed: Embed | None = None,
        threshold: float = DEFAULT_THRESHOLD,
    ) -> None:
        """`embed` maps a list of texts to vectors. `threshold` is the least score to answer."""
        if not isinstance(threshold, Real) or not 0 <= threshold <= 1:
            raise InvalidInputError(f"threshold must be a number from 0 to 1, not {threshold!r}.")
        if embed is not None and not callable(embed):
            raise InvalidInputError("embed must be a function from a list of texts to vectors.")
        self.threshold: float = float(threshold)
        self.entries: tuple[Entry, ...] = _merged(check_list("entries", entries, MAX_PHRASINGS))
        self._exact: dict[str, Entry] = {}
        for entry in self.entries:
            for question in entry.questions:
                if self._exact.setdefault(_spelling(question), entry) is not entry:
                    raise InvalidInputError(f"The question {question!r} has two answers. Keep one.")
        self._ranker: Ranker = Ranker([entry.questions for entry in self.entries], embed)

    @classmethod
    def load(
        cls, path: str | Path, *, embed: Embed | None = None, threshold: float = DEFAULT_THRESHOLD
    ) -> "Faq":
        """Read JSON Lines, CSV or xlsx, with `question` (or `questions`) and `answer`."""
        return cls(read_entries(path), embed=embed, threshold=threshold)

    def answer(self, text: str, options: Sequence[str | Option] = ()) -> Answer | None:
        """The nearest entry's answer, or None if it may be the wrong one. `options` is unused."""
        check_text("The question", text, MAX_ANSWER_CHARACTERS)
        entry, score = self._nearest(text)
        if score < self.threshold and all(message := split_message(text)):
            entry, score = self._nearest(message.questions)  # "Business, please. Is there wifi?"
        return Answer(entry.answer, (entry,), score) if score >= self.threshold else None

    def _nearest(self, text: str) -> tuple[Entry, float]:
        if entry := self._exact.get(_spelling(text)):
            return entry, 1.0
        index, score = self._ranker.best(text)
        return self.entries[index], score


def _spelling(question: str) -> str:
    return normalise(question).text.rstrip(" ?.!。")


def _merged(entries: Sequence[Entry]) -> tuple[Entry, ...]:
    """One entry for each answer, so that two phrasings of a question are never rivals."""
    if not all(isinstance(entry, Entry) for entry in entries):
        raise InvalidInputError("Each entry must be an Entry(questions, answer).")
    if sum(len(entry.questions) for entry in entries) > MAX_PHRASINGS:
        raise InvalidInputError(f"A FAQ holds up to {MAX_PHRASINGS:,} questions.")
    questions: dict[str, dict[str, None]] = {}
    for entry in entries:
        questions.setdefault(entry.answer, {}).update(dict.fromkeys(entry.questions))
    return tuple(Entry(list(phrasings), answer) for answer, phrasings in questions.items())
