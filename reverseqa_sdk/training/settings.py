"""The settings of a training run, read from a YAML file."""

from pathlib import Path
from typing import Any, TypeVar

import attrs
import yaml

from reverseqa_sdk.errors import InvalidInputError
from reverseqa_sdk.runtime.architecture import Architecture

POSITIVE: Any = attrs.validators.gt(0)
AnySettings = TypeVar("AnySettings")


@attrs.frozen
class Source:
    path: str = attrs.field(converter=str)
    epochs: float = attrs.field(default=1.0, converter=float, validator=POSITIVE)
    credit: str = ""  # the source and its terms, for the model card


def as_sources(entries: Any) -> tuple[Source, ...]:
    return tuple(entry if isinstance(entry, Source) else Source(**entry) for entry in entries)


def _architecture(fields: Any) -> Architecture:
    return fields if isinstance(fields, Architecture) else Architecture(**fields)


def as_paths(paths: Any) -> tuple[str, ...]:
    return (paths,) if isinstance(paths, str) else tuple(map(str, paths))


@attrs.frozen
class Settings:
    train: tuple[Source, ...] = attrs.field(
        converter=as_sources, validator=attrs.validators.min_len(1)
    )
    dev: tuple[str, ...] = attrs.field(converter=as_paths)
    # "bundled", a model folder or a run folder to fine-tune. None starts from `encoder`.
    start_from: str | None = "bundled"
    encoder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    english_words: str = "google-bert/bert-base-uncased"
    architecture: Architecture = attrs.field(factory=Architecture, converter=_architecture)
    prune_to: int | None = attrs.field(  # feed-forward units a layer, as a mean
        default=None, validator=attrs.validators.optional(attrs.validators.ge(32))
    )
    imitation_weight: float = attrs.field(default=0.0, converter=float)
    imitate: str | None = None  # given as `start_from` is, which is the default
    seed: int = 0
    threads: int = attrs.field(default=2, validator=POSITIVE)
    replies_per_question: int = attrs.field(default=6, validator=POSITIVE)
    step_tokens: int = attrs.field(default=1000, validator=POSITIVE)
    # YAML reads 1e-4 as text.
    encoder_rate: float = attrs.field(default=5e-5, converter=float)
    head_rate: float = attrs.field(default=5e-4, converter=float)
    warmup_share: float = attrs.field(default=0.04, converter=float)
    decay_share: float = attrs.field(default=0.96, converter=float)
    triplet_weight: float = attrs.field(default=0.2, converter=float)
    margin: float = attrs.field(default=0.5, converter=float)
    dropout: bool = attrs.field(default=True, validator=attrs.validators.instance_of(bool))
    checkpoint_steps: int = attrs.field(default=200, validator=POSITIVE)
    card_notes: str = ""


def read_settings(path: str | Path, sort: type[AnySettings]) -> AnySettings:
    try:
        return sort(**yaml.safe_load(Path(path).read_bytes()))
    except (yaml.YAMLError, TypeError, ValueError) as error:
        raise InvalidInputError(f"{path} is not a valid training config: {error}") from error
