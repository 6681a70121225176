"""Print tables and JSON lines."""

import json
import sys
from collections.abc import Sequence


def cell(value: object) -> str:
    return "-" if value is None else f"{value:.1f}" if isinstance(value, float) else str(value)


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """Users' text goes in the last column, where its width cannot upset the others."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for *cells, text in rows:
        shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
        print(*map(str.ljust, cells, widths), shown, sep="  ")


def print_json(value: object) -> None:
    # A lone surrogate has no UTF-8 form, and its backslash form is JSON's own escape.
    line = json.dumps(value, ensure_ascii=False) + "\n"
    sys.stdout.buffer.write(line.encode(errors="backslashreplace"))
    sys.stdout.buffer.flush()
