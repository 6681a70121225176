"""`reverseqa generate`, `augment` and `train-generator`"""

from pathlib import Path
from typing import Any

from reverseqa_sdk.cli.arguments import Arguments, add_command, add_device, add_question
from reverseqa_sdk.cli.output import prepare_output, print_json, print_table, printable, tell
from reverseqa_sdk.errors import InvalidInputError, needs_extra
from reverseqa_sdk.rows import Row, read_questions, write_rows
from reverseqa_sdk.runtime.backend import resolve_device


def add_commands(commands: Any) -> None:
    generating = parser = add_command(commands, generate)
    add_question(parser)
    parser.add_argument("-l", "--labels", nargs="+", type=int, help="0, 1 or 2 for each option")
    parser.add_argument("-n", type=int, default=1, help="how many different replies")
    parser.add_argument("--style", help="an id or a name; default: any")
    parser.add_argument("--styles", action="store_true", help="list the styles, and stop")
    parser.add_argument("--json", action="store_true", help="print rows, not bare replies")
    parser.add_argument("--seed", type=int)

    augmenting = parser = add_command(commands, augment)
    parser.add_argument("file", type=Path, help="labelled rows, or only questions and options")
    parser.add_argument("--out", type=Path, required=True, help="the JSON Lines file to write")
    parser.add_argument(
        "-n", type=int, default=1, help="replies for each row, or each meaning of a bare question"
    )
    parser.add_argument("--seed", type=int, default=0)
    for parser in (generating, augmenting):
        parser.add_argument("--model-dir", help="a SAGNet folder; default: the bundled one")
        add_device(parser)

    parser = add_command(commands, train_generator)
    parser.add_argument("config", type=Path, help="a YAML file")
    parser.add_argument("--run", dest="folder", type=Path, required=True, help="for checkpoints")
    parser.add_argument("--out", type=Path, required=True, help="the model folder")
    add_device(parser)


def generate(arguments: Arguments) -> None:
    """Write replies that mean the given labels."""
    from reverseqa_sdk.generation.folder import open_sagnet
    from reverseqa_sdk.generation.generator import AnswerGenerator

    if arguments.styles:
        styles = open_sagnet(arguments.model_dir).lexicon.styles
        listed = ([str(style.id), style.name, " / ".join(style.examples)] for style in styles)
        print_table([["id", "name", "examples"], *listed])
        return
    if arguments.question is None or arguments.labels is None:
        raise InvalidInputError("Give --question and --labels, or --styles.")
    generator = AnswerGenerator(
        arguments.question, arguments.options, arguments.model_dir, arguments.device, arguments.seed
    )
    style = int(arguments.style) if str(arguments.style).isdecimal() else arguments.style
    for text in generator.sample_many(arguments.labels, arguments.n, style):
        if arguments.json:
            row = Row(generator.question, generator.options, text, arguments.labels, generated=True)
            print_json(row.to_dict())
        else:
            print(printable(text))


def augment(arguments: Arguments) -> None:
    """Write training rows, marked as generated, for the questions in a file."""
    from reverseqa_sdk.generation.augmenting import augment as generate_rows

    rows = read_questions(arguments.file)
    prepare_output(arguments.out, (".jsonl",), [arguments.file])
    made, missed = generate_rows(
        rows, arguments.n, arguments.model_dir, arguments.device, arguments.seed
    )
    if missed:
        tell(f"{missed:,} replies are missing: no new candidate meant their labels.")
    if not made:
        raise InvalidInputError(f"No reply could be generated for {arguments.file}.")
    write_rows(arguments.out, made)
    print(f"{arguments.out}: {len(made):,} generated rows")


def train_generator(arguments: Arguments) -> None:
    """Find styles and train SAGNet. Run it again with the same --run to resume."""
    with needs_extra("train"):
        from reverseqa_sdk.training.sagnet.settings import GeneratorSettings
        from reverseqa_sdk.training.sagnet.trainer import train
        from reverseqa_sdk.training.settings import read_settings

        settings = read_settings(arguments.config, GeneratorSettings)
        train(settings, arguments.folder, arguments.out, resolve_device(arguments.device))
