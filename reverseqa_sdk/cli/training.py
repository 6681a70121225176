"""`reverseqa train`, `export` and `teach`"""

from pathlib import Path
from typing import Any

from reverseqa_sdk.cli.arguments import Arguments, add_command, add_device
from reverseqa_sdk.errors import needs_extra
from reverseqa_sdk.rows import read_rows, write_rows
from reverseqa_sdk.runtime.backend import resolve_device


def add_commands(commands: Any) -> None:
    parser = add_command(commands, train)
    parser.add_argument("config", type=Path, help="a YAML file")
    parser.add_argument("--out", type=Path, required=True, help="the run folder")
    parser.add_argument("--stop-at", type=int, metavar="STEP", help="pause after this step")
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
