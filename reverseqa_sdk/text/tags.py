"""The paper's rich features: jieba's words, with their parts of speech and entity types."""

import logging
from functools import cache
from typing import Any, NamedTuple

from reverseqa_sdk.errors import needs_extra

PARTS_OF_SPEECH = 27  # jieba's classes are the letters that its tags start with
_ENTITIES = ("nr", "ns", "nt")  # a person, a place, an organisation
ENTITY_TYPES = len(_ENTITIES) + 1


class Tagged(NamedTuple):
    word: str
    part_of_speech: int  # from 1, so that 0 can stand for no word
    entity: int


@cache
def load_jieba() -> Any:
    with needs_extra("train"):
        import jieba.posseg

    jieba.setLogLevel(logging.WARNING)
    return jieba


def dictionary() -> dict[str, int]:
    """How common each of jieba's words is."""
    cutter = load_jieba().dt
    cutter.check_initialized()
    return {word: count for word, count in cutter.FREQ.items() if count}


def tag(text: str) -> list[Tagged]:
    """The words of `text`, which spell all of it."""
    return [
        Tagged(word, ord(flag[0]) - ord("a") + 1, _entity(flag[:2]))
        for word, flag in load_jieba().posseg.cut(text, HMM=False)
    ]


def _entity(flag: str) -> int:
    return _ENTITIES.index(flag) + 1 if flag in _ENTITIES else 0
