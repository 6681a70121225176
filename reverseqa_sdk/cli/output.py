"""Print tables, JSON lines and remarks, and guard the files that commands write."""

import json
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from reverseqa_sdk.errors import InvalidInputError


def _cell(value: object) -> str:
    return "-" if value is None else f"{value:.1f}" if isinstance(value, float) else str(value)


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """Users' text goes in the last column, where its width cannot upset the others."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for *cells, text in rows:
        print(*map(str.ljust, cells, widths), printable(text), sep="  ")


def print_records(records: Sequence[Mapping[str, object]]) -> None:
    print_table(
        [list(records[0]), *([_cell(value) for value in each.values()] for each in records)]
    )


def printable(text: str) -> str:
    """Users' text, with nothing in it that a terminal would act on."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def print_json(value: object) -> None:
    # A lone surrogate has no UTF-8 form, and its backslash form is JSON's own escape.
    line = json.dumps(value, ensure_ascii=False) + "\n"
    sys.stdout.buffer.write(line.encode(errors="backslashreplace"))
    sys.stdout.buffer.flush()


def prepare_output(path: Path, suffixes: Sequence[str], inputs: Sequence[Path]) -> None:
    if path.exists() and any(map(path.samefile, inputs)):
        raise InvalidInputError(f"{path} is an input file, and would be lost. Give another name.")
    # In `--report a.csv b.csv`, a.csv was most likely meant as an input.
    if path.suffix.lower() not in suffixes or path.is_dir():
        raise InvalidInputError(f"Cannot write {path}: give a file name ending in {suffixes[0]}.")
    path.parent.mkdir(parents=True, exist_ok=True)


def tell(message: str) -> None:
    """Whatever differs between runs goes to standard error, so that outputs can be compared."""
    print(message, file=sys.stderr)
