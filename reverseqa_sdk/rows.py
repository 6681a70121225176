"""Read and write files of questions, replies and labels."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import attrs

from reverseqa_sdk.cells import Options, is_blank, read_labels, read_options
from reverseqa_sdk.errors import InvalidInputError
from reverseqa_sdk.questions import (
    MAX_ANSWER_CHARACTERS,
    Option,
    check_text,
    parse_question,
    plain_options,
)
from reverseqa_sdk.tables import check_keys, parse_json, read_records

_COLUMNS = ("question", "options", "answer", "labels")
_OTHER_NAMES = {
    "question": ("questions", "prompt", "问题", "提问"),
    "options": ("option", "choices", "选项"),
    "answer": ("answers", "reply", "response", "回答", "回复"),
    "labels": ("label", "标签", "标注"),
}


@attrs.frozen
class Row:
    question: str
    options: tuple[str | Option, ...]
    answer: str
    labels: tuple[int, ...] = ()
    indifferent: bool | None = None  # None where the data does not say
    kind: str | None = None
    teacher: tuple[float, ...] | None = None  # a teacher's chances of no, yes and unsure
    generated: bool | None = None  # true for a row that `reverseqa augment` wrote
    group: str | None = None  # rows that share one stay together in a split or a resample

    def to_dict(self) -> dict[str, Any]:
        return attrs.asdict(self, filter=lambda _, value: value is not None)

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), ensure_ascii=False)


def read_rows(path: str | Path) -> list[Row]:
    """Read labelled rows from JSON Lines, CSV or xlsx. An error names the file and the row."""
    return _read(path, _COLUMNS)


def read_questions(path: str | Path) -> list[Row]:
    """As `read_rows`, but a row may lack its answer (then empty) and its labels (then `()`)."""
    return _read(path, _COLUMNS[:2])


def write_rows(path: str | Path, rows: Iterable[Row]) -> None:
    Path(path).write_text("".join(row.to_json() + "\n" for row in rows), encoding="utf-8")


def parse_row(line: str | bytes, labelled: bool) -> Row:
    """One line of a JSON Lines stream. Its text is left as it is, since spans point into it."""
    fields = parse_json(line)
    check_keys(fields, _COLUMNS if labelled else _COLUMNS[:3])
    asked = fields["question"], plain_options(fields["options"]), fields["answer"]
    return _row(*asked, fields, labelled)


def numbered_lines(lines: Iterable[bytes]) -> Iterator[tuple[int, bytes]]:
    """The lines that are not blank, each with its number."""
    for number, line in enumerate(lines, 1):
        if line.removeprefix(b"\xef\xbb\xbf").strip():
            yield number, line


def _read(path: str | Path, required: Sequence[str]) -> list[Row]:
    optional = [*_COLUMNS, "kind", "group"]
    rows = []
    for place, fields in read_records(path, required, optional=optional, other_names=_OTHER_NAMES):
        question, answer = _trimmed(fields["question"]), _trimmed(fields.get("answer"))
        if answer is None and "answer" not in required:
            answer = ""
        labelled = "labels" in required or not is_blank(fields.get("labels"))
        try:
            if question == "" and isinstance(fields["options"], str):  # a cell, left blank
                raise InvalidInputError("The question is empty. Repeat it in each of its rows.")
            rows.append(_row(question, read_options(fields["options"]), answer, fields, labelled))
        except InvalidInputError as error:
            raise InvalidInputError(f"{place}: {error}") from error
    return rows


def _trimmed(value: Any) -> Any:
    """JSON text is trimmed as cells are, so that every format gives the same rows."""
    return value.strip() if isinstance(value, str) else value


def _row(
    question: Any, options: Options, answer: Any, fields: Mapping[str, Any], labelled: bool
) -> Row:
    parse_question(question, options)
    check_text("The answer", answer, MAX_ANSWER_CHARACTERS)
    labels = read_labels(fields["labels"], options) if labelled else ()
    return Row(question, options, answer, labels, **_details(fields))


def _details(fields: Mapping[str, Any]) -> dict[str, Any]:
    # A user's own columns may have these names too, and hold something else.
    details: dict[str, Any] = {}
    for name in "kind", "group":
        if not is_blank(value := fields.get(name)):
            details[name] = str(value).strip()
    if isinstance(indifferent := _decoded(fields.get("indifferent")), bool):
        details["indifferent"] = indifferent
    if _decoded(fields.get("generated")) is True:
        details["generated"] = True
    teacher = _decoded(fields.get("teacher"))
    if isinstance(teacher, list) and [type(each) for each in teacher] == [float] * 3:
        details["teacher"] = tuple(teacher)
    return details


def _decoded(value: Any) -> Any:
    """The JSON value that a cell spells, where Excel's TRUE counts as true."""
    if value and isinstance(value, str):
        with suppress(InvalidInputError):
            return parse_json(value.lower())
    return value
