"""Read the cells of an xlsx workbook as the text that a person sees in them."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any, NamedTuple

from reverseqa_sdk.errors import InvalidInputError

MAX_UNZIPPED_BYTES = 100_000_000
MAX_CELLS = 5_000_000

_FORMULA = re.compile(rb"<(?:\w+:)?f[\s>/]")
_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")


class Unreadable(NamedTuple):
    """A cell whose text is lost. That matters only in a column that the caller reads."""

    cause: str


Cell = str | Unreadable


def read_sheets(name: str, content: bytes) -> dict[str, list[list[Cell]]]:
    """Each sheet's rows from row 1 on, by its title. `name` is for error messages."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            unzipped = sum(member.file_size for member in archive.infolist())
        if unzipped > MAX_UNZIPPED_BYTES:
            raise InvalidInputError(
                f"It unzips to over {MAX_UNZIPPED_BYTES // 10**6} MB, the limit. Save it as CSV."
            )
        with warnings.catch_warnings():  # about styles and extensions, which we do not read
            warnings.filterwarnings("ignore", module="openpyxl")
            return dict(_sheets(content))
    except InvalidInputError as error:
        raise InvalidInputError(f"{name}: {error}") from error
    except ImportError:
        raise
    except Exception as error:  # openpyxl lets through whatever a damaged part makes it raise
        raise InvalidInputError(
            f"{name} is not a readable xlsx workbook ({error}). Save it again as xlsx or CSV UTF-8."
        ) from error


def _sheets(content: bytes) -> Iterator[tuple[str, list[list[Cell]]]]:
    from openpyxl import load_workbook

    def worksheets(values: bool) -> list[Any]:
        book = load_workbook(io.BytesIO(content), read_only=True, data_only=values)
        return list(book.worksheets)

    formulas: list[Any] = []
    room = MAX_CELLS
    for index, sheet in enumerate(worksheets(values=True)):
        # The streaming reader, which alone is safe on a sparse sheet, does not report merges.
        with sheet._get_source() as source:
            markup = source.read()
        rows = []
        for cells in _rows(sheet):
            room -= len(cells) or 1
            if room < 0:
                raise InvalidInputError(f"It has over {MAX_CELLS:,} cells, the limit.")
            rows.append([_text(cell) for cell in cells])
        if _FORMULA.search(markup):
            formulas = formulas or worksheets(values=False)
            _mark_uncalculated(rows, sheet, formulas[index])
        for block in _MERGED.findall(markup):
            _fill_down(rows, block.decode())
        yield sheet.title, rows


def _rows(sheet: Any) -> Iterator[tuple[Any, ...]]:
    sheet.reset_dimensions()  # some programs state too small a size, which would hide rows
    yield from sheet.iter_rows()


def _text(cell: Any) -> Cell:
    value = cell.value
    if value is None:
        return ""
    if cell.data_type == "e":
        return Unreadable(f"holds the error {value}. Type its text again, after an apostrophe.")
    if isinstance(value, str):
        return value.replace("_x000D_", "\r")
    if isinstance(value, bool):
        return str(value).upper()
    if not isinstance(value, int | float):
        return Unreadable(
            f"holds a date or time ({value}), as Excel makes of 1-2 or 9:30. "
            "Format the column as Text and type the value again."
        )
    if "%" in cell.number_format:
        return f"{100 * value:.15g}%"
    return str(value) if isinstance(value, int) else f"{value:.15g}"


def _mark_uncalculated(rows: list[list[Cell]], values: Any, formulas: Any) -> None:
    for row, saved, written in zip(rows, _rows(values), _rows(formulas), strict=True):
        for column, (result, cell) in enumerate(zip(saved, written, strict=True)):
            # A formula that gave empty text has no value either, but it has the type "str".
            if cell.data_type == "f" and result.value is None and result.data_type != "str":
                row[column] = Unreadable(
                    "holds a formula with no saved value. Open the workbook in Excel and save it."
                )


def _fill_down(rows: list[list[Cell]], block: str) -> None:
    """A cell merged over several rows, such as one question over its replies, counts in each."""
    from openpyxl.worksheet.cell_range import CellRange

    merged = CellRange(block)
    column = merged.min_col - 1
    covered = rows[merged.min_row - 1 : merged.max_row]
    if covered and column < len(covered[0]):
        for row in filter(any, covered[1:]):
            row.extend([""] * (column + 1 - len(row)))
            row[column] = covered[0][column]
