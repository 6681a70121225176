"""Turn the decoder's chance into a calibrated one, and doubt text that the model cannot read."""

import math
import re

import attrs

from reverseqa_sdk.text.normalise import HAN, has_han

DEFAULT_THRESHOLD = 0.9
DOUBTFUL = 0.5  # the most confidence that a reply gets when we could not read all of it

_OTHER_SCRIPTS = re.compile(rf"[^\W\d_a-z{HAN}]{{2,}}|[\u3041-\u30fa\uac00-\ud7a3]")


def log_odds(chance: float) -> float:
    chance = min(max(chance, 1e-6), 1 - 1e-6)
    return math.log(chance / (1 - chance))


def _line(values: tuple[float, float]) -> tuple[float, float]:
    slope, intercept = values
    return float(slope), float(intercept)


def sort_of(text: str, options: int, named: bool = False) -> str:
    """Which of `Calibration`'s lines a reading falls under.

    A `named` one picks just the options that the reply names in full.
    """
    if not options:
        return "yes_no"
    if named and options > 2:
        return "named_from_list"
    return f"{'chinese' if has_han(text) else 'english'}_{'list' if options > 2 else 'pair'}"


@attrs.frozen
class Calibration:
    """Platt scaling: a slope and an intercept on the log odds, for each sort of question."""

    yes_no: tuple[float, float] = attrs.field(default=(1.0, 0.0), converter=_line)
    chinese_pair: tuple[float, float] = attrs.field(default=(1.0, 0.0), converter=_line)
    chinese_list: tuple[float, float] = attrs.field(default=(1.0, 0.0), converter=_line)
    english_pair: tuple[float, float] = attrs.field(default=(1.0, 0.0), converter=_line)
    english_list: tuple[float, float] = attrs.field(default=(1.0, 0.0), converter=_line)
    named_from_list: tuple[float, float] | None = attrs.field(  # version 1 folders have none
        default=None, converter=attrs.converters.optional(_line)
    )

    def __call__(self, chance: float, text: str, options: int, named: bool) -> float:
        named = named and self.named_from_list is not None
        slope, intercept = getattr(self, sort_of(text, options, named))
        return (1 + math.tanh((slope * log_odds(chance) + intercept) / 2)) / 2


def has_unread_words(text: str, known: str) -> bool:
    """Whether `text` has words in an unsupported script that `known` does not have."""
    return any(word not in known for word in _OTHER_SCRIPTS.findall(text))
