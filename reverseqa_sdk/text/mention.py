"""What the finders of names, positions and quantities report."""

from enum import IntEnum
from typing import NamedTuple


class Kind(IntEnum):
    NAME = 0  # a whole name or alias
    PART = 1  # some consecutive words of one
    POSITION = 2  # "the second", "option 2", "the cheapest"
    INDEX = 3  # a bare "2" or "b", which often means something else
    QUANTITY = 4  # a number or time that equals the option's, or lies in its range


class Mention(NamedTuple):
    """A span of the normalised reply that may refer to an option."""

    option: int
    start: int
    end: int
    kind: Kind
    share: float = 1.0  # how much of the name the span covers
    inexact: bool = False  # matched through a typo, an inflection or a homophone
