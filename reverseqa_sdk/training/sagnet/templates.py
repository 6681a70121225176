"""Turn labelled replies into templates that would suit other questions too."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from reverseqa_sdk.decoding import shape_of
from reverseqa_sdk.generation.placeholders import NAMES, ORDINALS, PLACE, SPECIAL_WORDS, Cast
from reverseqa_sdk.generation.prompts import situation
from reverseqa_sdk.generation.writer import MAX_WORDS
from reverseqa_sdk.questions import parse_question
from reverseqa_sdk.rows import Row
from reverseqa_sdk.text.language import is_chinese
from reverseqa_sdk.text.mention import Kind
from reverseqa_sdk.text.mentions import MentionFinder, distinctive
from reverseqa_sdk.text.normalise import HAN, has_han, normalise
from reverseqa_sdk.text.tags import load_jieba

_WORD = re.compile(r"[a-z]+(?:['-][a-z]+)*|\.+|\S")
_PAUSE = re.compile(f"(?<=[{HAN}]) (?=[{HAN}])")
_SAYABLE = re.compile(rf"[a-z]+(?:['-][a-z]+)*|[{HAN}]+|[.,?!:;。、]|\.\.\.")
_finder = lru_cache(256)(MentionFinder)


class Template(NamedTuple):
    row: Row
    chinese: bool
    cast: Cast
    words: tuple[str, ...]

    @property
    def situation(self) -> str:
        return situation(self.row.labels, bool(self.row.options), self.chinese)

    def shown(self) -> str:
        """The reply, with a letter for each option."""
        named = dict.fromkeys(self.cast.options[word] for word in self.words if word in NAMES)
        letters = dict(zip(named, "ABCDEFGHI", strict=False))
        names = [letters.get(place, "X") for place in range(len(self.row.options))]
        return self.cast.fill(self.words, names, self.chinese)


def to_template(row: Row) -> Template | None:
    """None for a reply whose meaning rests on what its options are, such as a paraphrase."""
    chinese, text = (
        is_chinese(row.question, list(map(str, row.options))),
        normalise(row.answer).text,
    )
    if shape_of(row.labels) is None:
        return None
    found = _finder(parse_question(row.question, row.options).names).find(text)
    mentions = [m for m in distinctive(found) if m.kind == Kind.NAME or m.end - m.start > 1]
    cast = Cast(
        row.labels, list(dict.fromkeys([*(m.option for m in mentions), *range(len(row.options))]))
    )
    placeholders = {place: word for word, place in cast.options.items() if word in NAMES}
    words, done = [], 0
    for mention in mentions:
        start, end = mention.start, mention.end
        if mention.kind == Kind.NAME and not mention.inexact:
            word = placeholders.get(mention.option)
        elif mention.kind == Kind.POSITION and cast.options.get(PLACE) == mention.option:
            ordinal = ORDINALS[chinese][mention.option]
            word, end = PLACE if text.startswith(ordinal, start) else None, start + len(ordinal)
        else:
            word = None
        if word is None or start < done:
            return None
        words += [*_split(text[done:start], chinese), word]
        done = end
    words += _split(text[done:], chinese)
    own = [word for word in words if word not in SPECIAL_WORDS]
    sayable = all(
        _SAYABLE.fullmatch(word) and (has_han(word) == chinese or not word[0].isalpha())
        for word in own
    )
    fits = sayable and 0 < len(words) <= MAX_WORDS and cast.is_told_by(words)
    return Template(row, chinese, cast, tuple(words)) if fits else None


def _split(text: str, chinese: bool) -> list[str]:
    if chinese:
        return [w for w in load_jieba().cut(_PAUSE.sub(",", text), HMM=False) if w.strip()]
    return _WORD.findall(text)


def general(sources: Sequence[Sequence[Template]], questions: int) -> list[list[Template]]:
    """Keep the templates that answer at least this many questions, and so belong to no topic."""

    def wording(template: Template) -> tuple[str, ...]:
        return tuple(word for word in template.words if word not in ".。!,")

    users = defaultdict(set)
    for template in chain.from_iterable(sources):
        users[wording(template)].add(template.row.options or template.row.question)
    return [
        [each for each in source if len(users[wording(each)]) >= questions] for source in sources
    ]
