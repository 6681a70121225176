"""The settings of a SAGNet run."""

from typing import Any

import attrs

from reverseqa_sdk.generation.folder import Design
from reverseqa_sdk.training.settings import POSITIVE, Source, as_sources


def _design(fields: Any) -> Design:
    return fields if isinstance(fields, Design) else Design(**fields)


@attrs.frozen
class GeneratorSettings:
    train: tuple[Source, ...] = attrs.field(
        converter=as_sources, validator=attrs.validators.min_len(1)
    )
    design: Design = attrs.field(factory=Design, converter=_design)
    styles: int = attrs.field(default=10, validator=POSITIVE)  # 1 is the no-style baseline
    clustering: str = attrs.field(
        default="k-means", validator=attrs.validators.in_(("k-means", "density-peaks"))
    )
    balance: float = attrs.field(  # the class-balanced loss's beta; 0 weighs replies alike
        default=0.9999, converter=float, validator=[attrs.validators.ge(0), attrs.validators.lt(1)]
    )
    template_questions: int = 2  # a wording is learnt only if it answers this many questions
    stock_questions: int = 5  # and one that names no option is said only if it answers this many
    batch: int = attrs.field(default=64, validator=POSITIVE)
    rate: float = attrs.field(default=3e-3, converter=float)
    seed: int = 0
    threads: int = attrs.field(default=1, validator=POSITIVE)
    checkpoint_steps: int = attrs.field(default=500, validator=POSITIVE)
