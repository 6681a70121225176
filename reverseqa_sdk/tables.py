"""Read JSON Lines, CSV and xlsx files as records of named fields, and write CSV."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from reverseqa_sdk.errors import InvalidInputError
from reverseqa_sdk.text.normalise import normalise
from reverseqa_sdk.workbooks import Cell, Unreadable, read_sheets

MAX_FILE_BYTES = 250_000_000
HEADER_WITHIN = 50  # rows that are not empty

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SEPARATORS = ",;\t|"
_SEPARATOR_LINE = re.compile(r'(?i)"?sep=([^"\r\n])"?[,;\t]*(?=[\r\n])')
_FORMULA = re.compile(r"'*\s*[-=+@－＝＋＠]")

NumberedRows = Iterable[tuple[int, Sequence[Cell]]]


class Record(NamedTuple):
    """A row. `fields` holds JSON values from JSON Lines, and trimmed text from CSV and xlsx."""

    place: str  # such as "logs.csv, row 7"
    fields: dict[str, Any]


def read_records(
    path: str | Path,
    required: Sequence[str],
    *,
    optional: Sequence[str] = (),
    other_names: Mapping[str, Sequence[str]] | None = None,
) -> list[Record]:
    """Every row of a file, or an `InvalidInputError` that names the file, the row and the cause.

    Names are folded, so that "Question Type" is `question_type`. `other_names` gives a column's
    other headers, which count where its own is absent. List in `optional` the further columns
    that you read: a repeated header or a damaged cell is an error only in a column that is read.
    """
    columns = _Columns(required, optional, other_names or {})
    name, content = str(path), _content(Path(path))
    if content.startswith(_ZIP):
        records = list(_workbook_records(name, content, columns))
    else:
        text = _decode(name, content)
        is_json = name.lower().endswith((".jsonl", ".json")) or re.match(r'[\s\[]*\{\s*"', text)
        records = list((_json_records if is_json else _csv_records)(name, text, columns))
    if not records:
        raise InvalidInputError(f"{name} has no rows.")
    return records


def write_csv(path: str | Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Write text that a spreadsheet will not run, and that `read_records` reads back."""
    # Excel takes a file for UTF-8 only if it has a byte-order mark.
    with open(path, "w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL)
        for row in (header, *rows):
            writer.writerow(["'" + text if _FORMULA.match(text) else text for text in row])


def parse_json(text: str | bytes) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InvalidInputError(
            f"Not JSON ({error.msg}). Each line must hold one whole object, in UTF-8."
        ) from error
    except (ValueError, RecursionError) as error:
        raise InvalidInputError("Not UTF-8 JSON. Save the file as UTF-8.") from error


def check_keys(fields: Any, required: Sequence[str]) -> None:
    if not isinstance(fields, dict) or not all(map(fields.__contains__, required)):
        raise InvalidInputError(f"Expected an object with the keys {', '.join(required)}.")


@lru_cache(maxsize=1024)
def _fold(header: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", normalise(header[:100]).text))


class _Columns:
    """The columns that a caller reads, and the headers that stand for them."""

    def __init__(
        self, required: Sequence[str], optional: Sequence[str], others: Mapping[str, Sequence[str]]
    ) -> None:
        self.required = list(map(_fold, required))
        self.read = {*self.required, *map(_fold, optional)}
        self._own = {_fold(other): _fold(own) for own in others for other in others[own]}

    def names(self, header: Iterable[Cell]) -> list[str]:
        folded = [_fold(cell) if isinstance(cell, str) else "" for cell in header]
        present = set(folded)
        return [
            name if self._own.get(name) in present else self._own.get(name, name) for name in folded
        ]

    def distinct_names(self, header: Sequence[Cell]) -> list[str]:
        names = self.names(header)
        for name in sorted(self.read):
            if names.count(name) > 1:
                same = [
                    repr(cell) for cell, each in zip(header, names, strict=True) if each == name
                ]
                raise InvalidInputError(
                    f"{' and '.join(same)} each name the {name} column. Rename all but one."
                )
        return names

    def missing(self, header: Sequence[Cell]) -> list[str]:
        names = self.names(header)
        return [name for name in self.required if name not in names]

    def could_be_data(self, cells: Sequence[Cell]) -> bool:
        """Whether a row outside the table is too full to pass over as a title or a note."""
        return sum(map(bool, cells)) >= min(len(self.read), 3)


def _content(path: Path) -> bytes:
    with path.open("rb") as file:
        # A pipe has no size, so the read is bounded too.
        too_large = path.stat().st_size > MAX_FILE_BYTES
        content = b"" if too_large else file.read(MAX_FILE_BYTES + 1)
    if too_large or len(content) > MAX_FILE_BYTES:
        raise InvalidInputError(
            f"{path} is over {MAX_FILE_BYTES // 10**6} MB, the limit. Split it into several files."
        )
    if content.startswith(_OLD_OFFICE):
        raise InvalidInputError(
            f"{path} is an xls workbook, or has a password. Save it as xlsx, with no password."
        )
    return content


def _decode(name: str, content: bytes) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InvalidInputError(
            f"{name}, line {line}: Not UTF-8. Save the file as UTF-8: in Excel, choose Save As, "
            "then CSV UTF-8 or xlsx."
        ) from error


def _json_records(name: str, text: str, columns: _Columns) -> Iterator[Record]:
    names = lru_cache(columns.distinct_names)
    # Not splitlines, which also breaks at characters that JSON strings may hold.
    for number, line in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        if line := line.lstrip("\ufeff").strip():  # joined files have a mark at each joint
            place = f"{name}, line {number}"
            try:
                fields = parse_json(line)
                if isinstance(fields, dict):
                    fields = dict(zip(names(tuple(fields)), fields.values(), strict=True))
                check_keys(fields, columns.required)
            except InvalidInputError as error:
                raise InvalidInputError(f"{place}: {error}") from error
            yield Record(place, fields)


def _csv_records(name: str, text: str, columns: _Columns) -> Iterator[Record]:
    def missing(separator: str) -> int:
        fewest = len(columns.required)
        with suppress(InvalidInputError):
            for _, cells in _top(_csv_rows(name, text, separator)):
                fewest = min(fewest, len(columns.missing(cells)))
        return fewest

    if stated := _SEPARATOR_LINE.match(text):
        separator, text = stated[1], text[stated.end() :]
    else:
        separator = min(_SEPARATORS, key=missing)
    return _records(name, _csv_rows(name, text, separator), columns)


def _csv_rows(name: str, text: str, separator: str) -> Iterator[tuple[int, Sequence[Cell]]]:
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ", strict=True)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            yield number, list(map(_clean, cells))
    except csv.Error as error:
        raise InvalidInputError(
            f"{name}, row {number + 1}: A quote is unclosed or misplaced, or a cell is huge "
            f'({error}). Write a cell that holds quotes like this: "the ""large"" one".'
        ) from error


def _clean(cell: Cell) -> Cell:
    """A cell less its outer spaces, and less the apostrophe that keeps it from being a formula."""
    if isinstance(cell, Unreadable):
        return cell
    text = cell.strip()
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def _workbook_records(name: str, content: bytes, columns: _Columns) -> Iterator[Record]:
    """The rows of every sheet but those that hold only notes."""
    sheets = read_sheets(name, content)
    for title, grid in sheets.items():
        rows = [
            (number, list(map(_clean, cells))) for number, cells in enumerate(grid, 1) if any(cells)
        ]
        if len(sheets) == 1:
            yield from _records(name, rows, columns, ragged=True)
        elif any(columns.could_be_data(cells) for _, cells in rows) or any(
            not columns.missing(cells) for _, cells in _top(rows)
        ):
            yield from _records(f"{name}, sheet {title!r}", rows, columns, ragged=True)


def _top(rows: NumberedRows) -> NumberedRows:
    return islice((row for row in rows if any(row[1])), HEADER_WITHIN)


def _header(name: str, rows: NumberedRows, columns: _Columns) -> tuple[Sequence[Cell], list[str]]:
    """The header and its column names, having read `rows` as far as that."""
    above: list[tuple[int, Sequence[Cell]]] = []
    for number, cells in _top(rows):
        if columns.missing(cells):
            above.append((number, cells))
            continue
        for early, title in above:
            if columns.could_be_data(title):
                raise InvalidInputError(
                    f"{name}, row {early}: This looks like data, but the header is below it, in "
                    f"row {number}. Move the header to the top, or delete this row."
                )
        try:
            return cells, columns.distinct_names(cells)
        except InvalidInputError as error:
            raise InvalidInputError(f"{name}, row {number}: {error}") from error
    if not above:
        raise InvalidInputError(f"{name} has no rows.")
    number, cells = min(above, key=lambda row: len(columns.missing(row[1])))
    found = [cell[:30] for cell in cells if cell and isinstance(cell, str)][:10]
    raise InvalidInputError(
        f"{name}, row {number}: No column is headed {' or '.join(columns.missing(cells))} among "
        f"{found}. Every table or sheet needs a header with {', '.join(columns.required)}."
    )


def _records(
    name: str, rows: NumberedRows, columns: _Columns, ragged: bool = False
) -> Iterator[Record]:
    """`ragged` is for a workbook, whose cells keep their columns however long a row is."""
    rows = iter(rows)
    header, names = _header(name, rows, columns)
    least = max(map(names.index, columns.required), default=0) + 1
    for number, cells in rows:
        if not any(cells) or cells == header:  # joined files repeat the header
            continue
        place = f"{name}, row {number}"
        if not ragged and (len(cells) < least or any(cells[len(names) :])):
            raise InvalidInputError(
                f"{place}: The row has {len(cells)} cells and the header has {len(names)}. Give "
                "each column a cell, and put quotes round one with a separator or a line break."
            )
        fields: dict[str, Any] = dict.fromkeys(filter(None, names), "")
        for column, cell in zip(names, cells, strict=False):
            if isinstance(cell, Unreadable):
                if column in columns.read:
                    raise InvalidInputError(f"{place}: The {column} cell {cell.cause}")
            elif column:
                fields[column] = cell
        yield Record(place, fields)
