"""`reverseqa infer`"""

import sys
from collections.abc import Iterable
from typing import Any

from reverseqa_sdk.cli.arguments import (
    Arguments,
    add_command,
    add_inferer,
    add_question,
    open_inferer,
)
from reverseqa_sdk.cli.output import print_json, print_table
from reverseqa_sdk.errors import InvalidInputError
from reverseqa_sdk.results import ChoiceResult
from reverseqa_sdk.rows import numbered_lines, parse_row
from reverseqa_sdk.workers import run_all


def add_commands(commands: Any) -> None:
    parser = add_command(commands, infer)
    add_question(parser)
    parser.add_argument("-a", "--answer")
    parser.add_argument(
        "--input", metavar="FILE", help="JSON Lines; with no -q and -a, standard input is read"
    )
    add_inferer(parser)


def infer(arguments: Arguments) -> int:
    """Label one reply, or a JSON Lines stream of them."""
    single = (arguments.question, arguments.options, arguments.answer)
    if single == (None, None, None):
        if arguments.input not in (None, "-"):
            with open(arguments.input, "rb") as file:
                return _infer_stream(arguments, file)
        if arguments.input or not sys.stdin.isatty():
            return _infer_stream(arguments, sys.stdin.buffer)
    if arguments.question is None or arguments.answer is None or arguments.input:
        raise InvalidInputError("Give --question and --answer for one reply, or --input for many.")
    result = open_inferer(arguments).infer(*single)
    if arguments.json:
        print_json(result.to_dict())
    else:
        _print_result(result)
    return 0


def _infer_stream(arguments: Arguments, lines: Iterable[bytes]) -> int:
    """One line out for each line in. A bad line gives an error object, and the rest go on."""
    inferer, status = open_inferer(arguments), 0

    def read(numbered: tuple[int, bytes]) -> dict[str, Any]:
        try:
            row = parse_row(numbered[1], labelled=False)
            return inferer.infer(row.question, row.options, row.answer).to_dict()
        except InvalidInputError as error:
            return {"line": numbered[0], "error": str(error)}

    def show(fields: dict[str, Any]) -> None:
        nonlocal status
        print_json(fields)
        if "error" in fields:
            print("reverseqa: line {line}: {error}".format_map(fields), file=sys.stderr)
            status = 2

    run_all(read, numbered_lines(lines), show, arguments.threads)
    return status


def _print_result(result: ChoiceResult) -> None:
    words = ("un-chosen", "chosen", "uncertain") if result.options else ("no", "yes", "uncertain")
    names = map(str, result.options or ["(yes/no)"])
    rows = zip(result.labels, result.probabilities, names, strict=True)
    print_table(
        [
            ["label", "probability", "option"],
            *([words[label], f"{chances[label]:.2f}", name] for label, chances, name in rows),
        ]
    )
    advice = "safe to act on" if result.is_confident else "ask again"
    print(f"confidence {result.confidence:.2f}: {advice}" + "; any will do" * result.indifferent)
