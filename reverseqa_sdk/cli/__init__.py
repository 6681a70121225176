"""The `reverseqa` command."""

import argparse
import sys
from collections.abc import Sequence

from reverseqa_sdk import __version__
from reverseqa_sdk.cli import evaluating, generating, inferring, training
from reverseqa_sdk.errors import ReverseQAError


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    try:
        return int(arguments.run(arguments) or 0)
    except BrokenPipeError:  # the reader has all that it wants, as with `| head`
        return 1
    except KeyboardInterrupt:
        return 130
    except (ReverseQAError, OSError) as error:
        print(f"reverseqa: {error}", file=sys.stderr)
        return 2


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="reverseqa", description="Read replies to a bot's question."
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (inferring, generating, evaluating, training):
        module.add_commands(commands)
    return parser
