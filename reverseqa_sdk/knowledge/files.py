"""Read entries and facts from JSON Lines, CSV and xlsx."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from reverseqa_sdk.errors import InvalidInputError
from reverseqa_sdk.knowledge.answers import Entry, Fact
from reverseqa_sdk.tables import Record, read_records

Item = TypeVar("Item")

# Each column, in the order of its class's fields, with its other headers.
_ENTRY = {"question": ["questions", "问题"], "answer": ["答案", "回答"]}
_FACT = {"subject": ["主体"], "attribute": ["属性"], "value": ["值"]}


def read_entries(path: str | Path) -> Iterator[Entry]:
    return (_build(Entry, record, _ENTRY) for record in _read(path, _ENTRY))


def read_facts(path: str | Path) -> Iterator[Fact]:
    """A row with no value says that the subject lacks the attribute."""
    records = [each for each in _read(path, _FACT) if each.fields["value"] not in ("", None)]
    if not records:
        raise InvalidInputError(f"{path} has no row with a value.")
    return (_build(Fact, record, _FACT) for record in records)


def _read(path: str | Path, columns: Mapping[str, Sequence[str]]) -> list[Record]:
    if not isinstance(path, str | Path):
        raise InvalidInputError(f"Expected the path of a file, not {type(path).__name__}.")
    try:
        return read_records(path, list(columns), other_names=columns)
    except OSError as error:
        raise InvalidInputError(f"{path} cannot be read: {error.strerror}.") from error


def _build(sort: Callable[..., Item], record: Record, columns: Mapping[str, object]) -> Item:
    try:
        return sort(*(record.fields[column] for column in columns))
    except InvalidInputError as error:
        raise InvalidInputError(f"{record.place}: {error}") from error
