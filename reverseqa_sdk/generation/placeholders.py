"""SAGNet writes templates, whose placeholders stand for options that it need never have seen.

A placeholder names a label and a rank among the options with that label: `<1a>` is the first
chosen option, and `<0b>` the second un-chosen one.
"""

import re
from collections.abc import Collection, Sequence

from reverseqa_sdk.results import Label
from reverseqa_sdk.text.language import join_options

RANKS = "abc"
END, PLACE = "<end>", "<place>"  # <place> is the ordinal of the one chosen option
NAMES = {f"<{label:d}{rank}>": (label, n) for label in Label for n, rank in enumerate(RANKS)}
SPECIAL_WORDS = (END, PLACE, *NAMES)

ORDINALS = {
    False: "first second third fourth fifth sixth seventh eighth ninth tenth".split(),
    True: [f"第{digit}" for digit in "一二三四五六七八九十"],
}
_FULL_WIDTH = str.maketrans(",?!:;", "，？！：；")
_ARTICLES = ("the", "a", "an")


class Cast:
    """Which option each placeholder stands for."""

    def __init__(self, labels: Sequence[int], order: Sequence[int]) -> None:
        """`order` ranks the options by their places. It is empty for a yes/no question."""
        self.labels = tuple(labels)
        self.members = [[place for place in order if labels[place] == label] for label in Label]
        self.options = {
            word: self.members[label][rank]
            for word, (label, rank) in NAMES.items()
            if rank < len(self.members[label])
        }
        chosen = self.members[Label.CHOSEN]
        if len(order) > len(chosen) == 1 and chosen[0] < len(ORDINALS[False]):
            self.options[PLACE] = chosen[0]

    def _names_all(self, label: Label, words: Collection[str]) -> bool:
        wanted = [word for word in NAMES if NAMES[word][0] == label and word in self.options]
        return bool(wanted) and all(word in words for word in wanted)

    def is_told_by(self, words: Collection[str]) -> bool:
        """Whether a template names enough options to mean the labels, whatever the options are."""
        return (
            len(set(self.labels)) == 1
            or PLACE in words
            or any(self._names_all(label, words) for label in (Label.CHOSEN, Label.UNCHOSEN))
        )

    def fill(self, words: Sequence[str], options: Sequence[str], chinese: bool) -> str:
        parts: list[str] = []
        for index, word in enumerate(words):
            if word in NAMES:
                part = join_options(
                    [options[place] for place in self._meant(word, words)],
                    chinese,
                    "、" if chinese else ", ",
                )
                if index and words[index - 1] in _ARTICLES and _has_article(part):
                    parts.pop()
            else:
                part = ORDINALS[chinese][self.options[PLACE]] if word == PLACE else word
                if chinese:
                    part = part.translate(_FULL_WIDTH)
                elif not index or words[index - 1] in ".?!" or re.match(r"i\b", part):
                    part = part.capitalize()
            attached = chinese or not parts or word[0] in ".,?!:;"
            parts.append(part if attached else " " + part)
        return "".join(parts)

    def _meant(self, word: str, words: Sequence[str]) -> list[int]:
        """In a list of all three ranks, the first also stands for the options past the third."""
        label, rank = NAMES[word]
        listed = not rank and self._names_all(label, words)
        return sorted([self.options[word], *self.members[label][len(RANKS) :] * listed])


def _has_article(name: str) -> bool:
    return name.lower().startswith(tuple(article + " " for article in _ARTICLES))
