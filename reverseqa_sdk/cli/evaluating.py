"""`reverseqa evaluate`"""

from pathlib import Path
from typing import Any

from reverseqa_sdk.cli.arguments import Arguments, add_command, add_inferer, open_inferer
from reverseqa_sdk.cli.output import cell, print_json, print_table
from reverseqa_sdk.rows import read_rows
from reverseqa_sdk.training.metrics import measure


def add_commands(commands: Any) -> None:
    parser = add_command(commands, evaluate)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--by-kind", action="store_true", help="add a line for each row kind")
    add_inferer(parser)


def evaluate(arguments: Arguments) -> None:
    """Measure a model on labelled JSON Lines files."""
    files = [(str(path), read_rows(path)) for path in arguments.files]
    inferer = open_inferer(arguments)
    report = []
    for name, rows in files:
        results = inferer.infer_batch((row.question, row.options, row.answer) for row in rows)
        report.append({"rows": len(rows), **measure(rows, results), "file": name})
        for kind in sorted({row.kind for row in rows if row.kind and arguments.by_kind}):
            chosen = [index for index, row in enumerate(rows) if row.kind == kind]
            figures = measure([rows[i] for i in chosen], [results[i] for i in chosen])
            report.append({"rows": len(chosen), **figures, "file": f"{name}: {kind}"})
    if arguments.json:
        for entry in report:
            print_json(entry)
    else:
        print_table([list(report[0]), *([cell(v) for v in entry.values()] for entry in report)])
