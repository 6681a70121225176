"""Read JSON Lines files of questions, replies and labels."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

import attrs

from reverseqa_sdk.errors import InvalidInputError
from reverseqa_sdk.questions import (
    MAX_ANSWER_CHARACTERS,
    Option,
    check_text,
    parse_question,
    plain_options,
)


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

    def to_json(self) -> str:
        fields = attrs.asdict(self, filter=lambda _, value: value is not None)
        return json.dumps(fields, ensure_ascii=False)


def parse_row(line: str | bytes, labelled: bool) -> Row:
    try:
        fields = json.loads(line)
    except json.JSONDecodeError as error:
        raise InvalidInputError(
            f"Not JSON ({error.msg}). Each line must hold one whole object, in UTF-8."
        ) from error
    except (ValueError, RecursionError) as error:
        raise InvalidInputError("Not UTF-8 JSON. Save the file as UTF-8.") from error
    required = ["question", "options", "answer"] + ["labels"] * labelled
    if not isinstance(fields, dict) or not all(name in fields for name in required):
        raise InvalidInputError(f"Expected an object with the keys {', '.join(required)}.")
    options = plain_options(fields["options"])
    parse_question(fields["question"], options)
    answer = check_text("The answer", fields["answer"], MAX_ANSWER_CHARACTERS)
    if not labelled:
        return Row(fields["question"], options, answer)
    labels, count = fields["labels"], len(options) or 1
    if not (
        isinstance(labels, list) and len(labels) == count and all(n in (0, 1, 2) for n in labels)
    ):
        raise InvalidInputError(f"labels must be a list of {count}, each 0, 1 or 2.")
    # A user's own columns may have these names too, and hold something else.
    indifferent, kind, teacher = map(fields.get, ("indifferent", "kind", "teacher"))
    is_soft_label = isinstance(teacher, list) and [type(each) for each in teacher] == [float] * 3
    return Row(
        fields["question"],
        options,
        answer,
        tuple(map(int, labels)),
        indifferent if isinstance(indifferent, bool) else None,
        None if kind is None else str(kind),
        tuple(fields["teacher"]) if is_soft_label else None,
        fields.get("generated") is True or None,
    )


def numbered_lines(lines: Iterable[bytes]) -> Iterator[tuple[int, bytes]]:
    """The lines that are not blank, each with its number."""
    for number, line in enumerate(lines, 1):
        if line.removeprefix(b"\xef\xbb\xbf").strip():
            yield number, line


def read_rows(path: str | Path) -> list[Row]:
    """Read labelled rows. An error names the file and the line."""
    rows = []
    for number, line in numbered_lines(Path(path).read_bytes().splitlines()):
        try:
            rows.append(parse_row(line, labelled=True))
        except InvalidInputError as error:
            raise InvalidInputError(f"{path}, line {number}: {error}") from error
    if not rows:
        raise InvalidInputError(f"{path} has no rows.")
    return rows


def write_rows(path: str | Path, rows: Iterable[Row]) -> None:
    Path(path).write_text("".join(row.to_json() + "\n" for row in rows), encoding="utf-8")
