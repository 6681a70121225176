"""`reverseqa evaluate` and `import-antnet`"""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from reverseqa_sdk.cli.arguments import Arguments, add_command, add_inferer, open_inferer
from reverseqa_sdk.cli.output import prepare_output, print_json, print_records, tell
from reverseqa_sdk.errors import InvalidInputError
from reverseqa_sdk.rows import read_rows, write_rows

_PROGRESS_SECONDS = 5


def add_commands(commands: Any) -> None:
    parser = add_command(commands, evaluate)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--by-kind", action="store_true", help="add a line for each row kind")
    parser.add_argument("--report", type=Path, metavar="PAGE", help="write an HTML report")
    parser.add_argument("--errors", type=Path, metavar="CSV", help="write the misread rows")
    parser.add_argument(
        "--target", type=float, help="the precision for the report's threshold; default: 0.95"
    )
    add_inferer(parser)

    parser = add_command(commands, import_antnet)
    parser.add_argument("workbook", type=Path, help="data_choose_add.xlsx or data_judge.xlsx")
    parser.add_argument("--out", type=Path, required=True, help="the JSON Lines file to write")


def evaluate(arguments: Arguments) -> None:
    """Measure a model on labelled JSON Lines, CSV or xlsx files."""
    from reverseqa_sdk import evaluation
    from reverseqa_sdk.evaluation.thresholds import DEFAULT_TARGET, check_target

    target = DEFAULT_TARGET if arguments.target is None else arguments.target
    check_target(target)
    files = {str(path): read_rows(path) for path in arguments.files}
    outputs = [(arguments.report, (".html", ".htm")), (arguments.errors, (".csv",))]
    for path, suffixes in outputs:
        if path:
            prepare_output(path, suffixes, arguments.files)
    inferer = open_inferer(arguments)
    done = {
        name: evaluation.evaluate(rows, inferer, _progress(name, len(rows)))
        for name, rows in files.items()
    }

    lines = []
    for name, whole in done.items():
        kinds = whole.by_kind() if arguments.by_kind else {}
        for title, part in (name, whole), *((f"{name}: {kind}", kinds[kind]) for kind in kinds):
            lines.append({"rows": len(part.rows), **part.figures(), "file": title})
    if arguments.json:
        for line in lines:
            print_json(line)
    else:
        print_records(lines)

    if arguments.report:
        evaluation.write_report(arguments.report, done, target, arguments.model_dir or "bundled")
        tell(f"Wrote {arguments.report}")
    if arguments.errors:
        errors = [error for whole in done.values() for error in whole.errors()]
        evaluation.write_errors(arguments.errors, errors)
        tell(f"Wrote {arguments.errors} (misread rows: {len(errors):,})")


def import_antnet(arguments: Arguments) -> None:
    """Convert a published AntNet workbook (Mdata or Tdata) to labelled rows."""
    from reverseqa_sdk.antnet import read_antnet

    rows, repeats, skipped = read_antnet(arguments.workbook)
    for reason in skipped:
        tell(f"Left out {reason}")
    if not rows:
        raise InvalidInputError(f"{arguments.workbook} has no complete rows.")
    prepare_output(arguments.out, (".jsonl",), [arguments.workbook])
    write_rows(arguments.out, rows)
    print(
        f"{arguments.out}: {len(rows):,} rows in {len({row.group for row in rows}):,} groups; "
        f"left out {repeats:,} repeated and {len(skipped):,} incomplete"
    )


def _progress(name: str, total: int) -> Callable[[int], None]:
    started = told = time.monotonic()

    def report(done: int) -> None:
        nonlocal told
        now = time.monotonic()
        if done == total or now - told >= _PROGRESS_SECONDS:
            tell(f"{name}: {done:,} of {total:,} rows in {now - started:.1f} s")
            told = now

    return report
