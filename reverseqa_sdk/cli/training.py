"""`reverseqa train`, `export` and `teach`"""

from pathlib import Path
from typing import Any

from reverseqa_sdk.cli.arguments import Arguments, add_command, add_device
from reverseqa_sdk.cli.output import print_records, printable
from reverseqa_sdk.errors import InvalidInputError, needs_extra
from reverseqa_sdk.rows import read_rows, write_rows
from reverseqa_sdk.runtime.backend import resolve_device


def add_commands(commands: Any) -> None:
    parser = add_command(commands, train)
    parser.add_argument("file", type=Path, help="labelled rows with --from, or else a YAML config")
    parser.add_argument(
        "--from", dest="start", metavar="MODEL", help='fine-tune "bundled" or a model folder'
    )
    parser.add_argument(
        "--out", type=Path, required=True, help="the model folder with --from, or else a run folder"
    )
    parser.add_argument("--threads", type=int, help="with --from; default: 2")
    parser.add_argument("--seed", type=int, help="with --from; default: 0")
    parser.add_argument("--stop-at", type=int, metavar="STEP", help="pause a config's run here")
    add_device(parser)

    parser = add_command(commands, export)
    parser.add_argument("folder", type=Path, help="the run folder")
    parser.add_argument("--out", type=Path, required=True, help="the model folder")

    parser = add_command(commands, teach)
    parser.add_argument("file", type=Path, help="labelled yes/no rows")
    parser.add_argument("--out", type=Path, required=True, help="the rows with soft labels")
    parser.add_argument("--teacher", default="MoritzLaurer/mDeBERTa-v3-base-mnli-xnli")
    add_device(parser)


def train(arguments: Arguments) -> None:
    """Fine-tune on your rows, or run a config. Run it again with the same --out to resume."""
    given = {key: vars(arguments)[key] for key in ("threads", "seed")}
    given = {key: value for key, value in given.items() if value is not None}
    if arguments.start and arguments.stop_at is None:
        return _fine_tune(arguments, given)
    if arguments.start or given or arguments.file.suffix.lower() in (".csv", ".jsonl", ".xlsx"):
        raise InvalidInputError(
            "Give rows with --from bundled (and perhaps --threads and --seed), or give a YAML "
            "config (and perhaps --stop-at)."
        )
    with needs_extra("train"):
        from reverseqa_sdk.training import trainer
        from reverseqa_sdk.training.settings import Settings, read_settings

        settings, device = read_settings(arguments.file, Settings), resolve_device(arguments.device)
        return trainer.train(settings, arguments.out, device, arguments.stop_at)


def _fine_tune(arguments: Arguments, given: dict[str, int]) -> None:
    with needs_extra("train"):
        from reverseqa_sdk.training.fine_tuning import fine_tune

        start = None if arguments.start == "bundled" else arguments.start
        done = fine_tune(arguments.file, arguments.out, start, device=arguments.device, **given)
    held = f"{done.questions:,} held-out questions" if done.questions else "the only question"
    print(f"Measured on {done.rows:,} untrained replies to {held}:")
    print_records([{**done.before, "model": "before"}, {**done.after, "model": "after"}])
    if (done.after["exact"] or 0) <= (done.before["exact"] or 0):
        print("These rows show no gain. Compare both models on more rows before you switch.")
    print(f"Wrote {printable(str(arguments.out))}, which has learnt every row.")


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
