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


def _any_line(values: tuple[float, float] | None) -> tuple[float, float] | None:
    return None if values is None else _line(values)


def sorts_of(text: str, options: int, named: bool) -> list[str]:
    """The lines of `Calibration` that a reading falls under, the closest first.

    A `named` one picks just the options that the reply names in full.
    """
    chinese = has_han(text)
    if not options:
        return ["chinese_yes_no"] * chinese + ["yes_no"]
    general = f"{'chinese' if chinese else 'english'}_{'list' if options > 2 else 'pair'}"
    return ["named_from_list"] * (named and options > 2) + [general]


@attrs.frozen
class Calibration:
    """Platt scaling: a slope and an intercept on the log odds, for each sort of question."""

    yes_no: tuple[float, float] = attrs.field(default=(1.0, 0.0), converter=_line)
    chinese_pair: tuple[float, float] = attrs.field(default=(1.0, 0.0), converter=_line)
    chinese_list: tuple[float, float] = attrs.field(default=(1.0, 0.0), converter=_line)
    english_pair: tuple[float, float] = attrs.field(default=(1.0, 0.0), converter=_line)
    english_list: tuple[float, float] = attrs.field(default=(1.0, 0.0), converter=_line)
    # Version 1 folders have neither of these.
    named_from_list: tuple[float, float] | None = attrs.field(default=None, converter=_any_line)
    chinese_yes_no: tuple[float, float] | None = attrs.field(default=None, converter=_any_line)

    def __call__(self, chance: float, text: str, options: int, named: bool) -> float:
        lines = (getattr(self, sort) for sort in sorts_of(text, options, named))
        slope, intercept = next(filter(None, lines))
        return (1 + math.tanh((slope * log_odds(chance) + intercept) / 2)) / 2


def has_unread_words(text: str, known: str) -> bool:
    """Whether `text` has words in an unsupported script that `known` does not have."""
    return any(word not in known for word in _OTHER_SCRIPTS.findall(text))
