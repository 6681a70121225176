"""The `reverseqa` command."""

import argparse
import json
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from reverseqa_sdk import __version__
from reverseqa_sdk.confidence import DEFAULT_THRESHOLD
from reverseqa_sdk.errors import InvalidInputError, ReverseQAError, needs_extra
from reverseqa_sdk.inferer import ChoiceInferer
from reverseqa_sdk.results import ChoiceResult
from reverseqa_sdk.rows import numbered_lines, parse_row, read_rows, write_rows
from reverseqa_sdk.runtime.backend import resolve_device
from reverseqa_sdk.training.metrics import measure

Arguments = argparse.Namespace


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    try:
        return int(arguments.run(arguments) or 0)
    except BrokenPipeError:  # the reader has all that it wants, as with `| head`
        return 1
    except (ReverseQAError, OSError) as error:
        print(f"reverseqa: {error}", file=sys.stderr)
        return 2


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="reverseqa", description="Read replies to a bot's question."
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(run: Callable[[Arguments], int | None]) -> argparse.ArgumentParser:
        subparser = commands.add_parser(run.__name__, help=run.__doc__, description=run.__doc__)
        subparser.set_defaults(run=run)
        return subparser

    inferring, evaluating = command(infer), command(evaluate)
    training, exporting, teaching = command(train), command(export), command(teach)
    inferring.add_argument("-q", "--question")
    inferring.add_argument(
        "-o", "--options", nargs="+", action="extend", metavar="OPTION", help="none for yes/no"
    )
    inferring.add_argument("-a", "--answer")
    inferring.add_argument(
        "--input", metavar="FILE", help="JSON Lines; with no -q and -a, standard input is read"
    )
    evaluating.add_argument("files", nargs="+", type=Path, metavar="FILE")
    evaluating.add_argument("--by-kind", action="store_true", help="add a line for each row kind")
    for subparser in (inferring, evaluating):
        subparser.add_argument("--json", action="store_true", help="print JSON, not a table")
        subparser.add_argument("--model-dir", help="default: the bundled model")
        subparser.add_argument("--threads", type=int, default=1)
        subparser.add_argument("--threshold", type=float, default=DEFAULT_THRESHOLD)
    for subparser in (inferring, evaluating, training, teaching):
        subparser.add_argument("--device", default="cpu", help="cpu, cuda, cuda:N or auto")
    training.add_argument("config", type=Path, help="a YAML file")
    training.add_argument("--out", type=Path, required=True, help="the run folder")
    training.add_argument("--stop-at", type=int, metavar="STEP", help="pause after this step")
    exporting.add_argument("folder", type=Path, help="the run folder")
    exporting.add_argument("--out", type=Path, required=True, help="the model folder")
    teaching.add_argument("file", type=Path, help="labelled yes/no rows")
    teaching.add_argument("--out", type=Path, required=True, help="the rows with soft labels")
    teaching.add_argument("--teacher", default="MoritzLaurer/mDeBERTa-v3-base-mnli-xnli")
    return parser


def infer(arguments: Arguments) -> int:
    """Label one reply, or a JSON Lines stream of them."""
    single = (arguments.question, arguments.options, arguments.answer)
    if single == (None, None, None):
        if arguments.input not in (None, "-"):
            with open(arguments.input, "rb") as file:
                return _infer_stream(_inferer(arguments), file)
        if arguments.input or not sys.stdin.isatty():
            return _infer_stream(_inferer(arguments), sys.stdin.buffer)
    if arguments.question is None or arguments.answer is None or arguments.input:
        raise InvalidInputError("Give --question and --answer for one reply, or --input for many.")
    result = _inferer(arguments).infer(*single)
    if arguments.json:
        _print_json(result.to_dict())
    else:
        _print_result(result)
    return 0


def _infer_stream(inferer: ChoiceInferer, lines: Iterable[bytes]) -> int:
    """One line out for each line in. A bad line gives an error object, and the rest go on."""
    status = 0
    for number, line in numbered_lines(lines):
        try:
            row = parse_row(line, labelled=False)
            _print_json(inferer.infer(row.question, row.options, row.answer).to_dict())
        except InvalidInputError as error:
            _print_json({"line": number, "error": str(error)})
            print(f"reverseqa: line {number}: {error}", file=sys.stderr)
            status = 2
    return status


def evaluate(arguments: Arguments) -> None:
    """Measure a model on labelled JSON Lines files."""
    files = [(str(path), read_rows(path)) for path in arguments.files]
    inferer = _inferer(arguments)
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
            _print_json(entry)
    else:
        _print_table([list(report[0]), *([_cell(v) for v in entry.values()] for entry in report)])


def train(arguments: Arguments) -> None:
    """Train UCINet. Run it again with the same --out to resume."""
    with needs_extra("train"):
        from reverseqa_sdk.training import settings, trainer

        device = resolve_device(arguments.device)
        trainer.train(
            settings.read_settings(arguments.config), arguments.out, device, arguments.stop_at
        )


def export(arguments: Arguments) -> None:
    """Turn a training run into an int8 model folder."""
    with needs_extra("train"):
        from reverseqa_sdk.training.export import export as export_run

        export_run(arguments.folder, arguments.out)


def teach(arguments: Arguments) -> None:
    """Add a larger model's soft labels to yes/no training rows, for `train` to distil."""
    with needs_extra("train"):
        from reverseqa_sdk.training import teacher

        rows, device = read_rows(arguments.file), resolve_device(arguments.device)
        arguments.out.parent.mkdir(parents=True, exist_ok=True)
        write_rows(arguments.out, teacher.teach(rows, arguments.teacher, device))


def _inferer(arguments: Arguments) -> ChoiceInferer:
    return ChoiceInferer(
        arguments.model_dir, arguments.device, arguments.threads, threshold=arguments.threshold
    )


def _print_result(result: ChoiceResult) -> None:
    words = ("un-chosen", "chosen", "uncertain") if result.options else ("no", "yes", "uncertain")
    names = map(str, result.options or ["(yes/no)"])
    rows = zip(result.labels, result.probabilities, names, strict=True)
    _print_table(
        [
            ["label", "probability", "option"],
            *([words[label], f"{chances[label]:.2f}", name] for label, chances, name in rows),
        ]
    )
    advice = "safe to act on" if result.is_confident else "ask again"
    print(f"confidence {result.confidence:.2f}: {advice}" + "; any will do" * result.indifferent)


def _cell(value: object) -> str:
    return "-" if value is None else f"{value:.1f}" if isinstance(value, float) else str(value)


def _print_table(rows: Sequence[Sequence[str]]) -> None:
    """Users' text goes in the last column, where its width cannot upset the others."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for *cells, text in rows:
        shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
        print(*map(str.ljust, cells, widths), shown, sep="  ")


def _print_json(value: object) -> None:
    # A lone surrogate has no UTF-8 form, and its backslash form is JSON's own escape.
    line = json.dumps(value, ensure_ascii=False) + "\n"
    sys.stdout.buffer.write(line.encode(errors="backslashreplace"))
    sys.stdout.buffer.flush()
