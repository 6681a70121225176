"""Generate training rows for the questions that a builder has."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import attrs

from reverseqa_sdk.decoding import shape_of
from reverseqa_sdk.errors import GenerationError, InvalidInputError
from reverseqa_sdk.generation.generator import MAX_SAMPLES, AnswerGenerator
from reverseqa_sdk.rows import Row
from reverseqa_sdk.runtime.folder import ModelDir


class Augmented(NamedTuple):
    rows: list[Row]
    missed: int  # replies that were wanted and not found


def augment(
    rows: Iterable[Row], n: int = 1, model_dir: ModelDir = None, device: str = "cpu", seed: int = 0
) -> Augmented:
    """`n` replies for each labelled row, and for each typical meaning of a row without labels."""
    if type(n) is not int or not 1 <= n <= MAX_SAMPLES:
        raise InvalidInputError(f"n must be a whole number from 1 to {MAX_SAMPLES}, not {n!r}.")
    wanted: dict[Row, Counter[tuple[int, ...]]] = {}
    for row in rows:
        asked = Row(row.question, row.options, "", generated=True, group=row.group)
        meanings = [row.labels] if row.labels else typical_labels(len(row.options))
        wanted.setdefault(asked, Counter()).update(dict.fromkeys(meanings, n))
    made = []
    for number, (asked, counts) in enumerate(wanted.items()):
        own_seed = seed * len(wanted) + number
        generator = AnswerGenerator(asked.question, asked.options, model_dir, device, own_seed)
        for labels, count in counts.items():
            texts = _up_to(generator, labels, count)
            made += [attrs.evolve(asked, answer=text, labels=labels) for text in texts]
    return Augmented(made, sum(counts.total() for counts in wanted.values()) - len(made))


def _up_to(generator: AnswerGenerator, labels: tuple[int, ...], count: int) -> list[str]:
    if shape_of(labels) is None:  # a log may hold labels that no reply can mean
        return []
    try:
        return generator.sample_many(labels, min(count, MAX_SAMPLES))
    except GenerationError as error:
        return error.found


def typical_labels(options: int) -> Iterator[tuple[int, ...]]:
    """None, all and unsure; then each option picked, rejected, and picked with the next."""
    yield from ((label,) * max(options, 1) for label in range(3))
    for option in range(options if options > 1 else 0):
        yield tuple(int(place == option) for place in range(options))
        if options > 2:
            yield tuple(2 * (place != option) for place in range(options))
            yield tuple(int(place in (option, (option + 1) % options)) for place in range(options))
