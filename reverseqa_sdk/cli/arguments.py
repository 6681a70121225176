"""The arguments that several commands share."""

import argparse
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from reverseqa_sdk.confidence import DEFAULT_THRESHOLD

if TYPE_CHECKING:
    from reverseqa_sdk.inferer import ChoiceInferer

Arguments = argparse.Namespace
Parser = argparse.ArgumentParser


def add_command(commands: Any, run: Callable[[Arguments], int | None]) -> Parser:
    """A command with the name and the help of the function that runs it."""
    name = run.__name__.replace("_", "-")
    parser: Parser = commands.add_parser(name, help=run.__doc__, description=run.__doc__)
    parser.set_defaults(run=run)
    return parser


def add_question(parser: Parser) -> None:
    parser.add_argument("-q", "--question")
    parser.add_argument(
        "-o", "--options", nargs="+", action="extend", metavar="OPTION", help="none for yes/no"
    )


def add_device(parser: Parser) -> None:
    parser.add_argument("--device", default="cpu", help="cpu, cuda, cuda:N or auto")


def add_inferer(parser: Parser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON, not a table")
    parser.add_argument("--model-dir", help="default: the bundled model")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--threshold", type=float, default=DEFAULT_THRESHOLD)
    add_device(parser)


def open_inferer(arguments: Arguments) -> "ChoiceInferer":
    from reverseqa_sdk.inferer import ChoiceInferer

    return ChoiceInferer(
        arguments.model_dir, arguments.device, arguments.threads, threshold=arguments.threshold
    )
