"""Fine-tune a model on a builder's own rows: split, train, measure, calibrate and export."""

import hashlib
import random
import shutil
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from reverseqa_sdk.errors import InvalidInputError
from reverseqa_sdk.evaluation import evaluate
from reverseqa_sdk.generation.augmenting import augment, typical_labels
from reverseqa_sdk.inferer import ChoiceInferer
from reverseqa_sdk.questions import parse_question
from reverseqa_sdk.rows import Row, read_rows, write_rows
from reverseqa_sdk.runtime import folder
from reverseqa_sdk.runtime.backend import resolve_device
from reverseqa_sdk.runtime.torch_backend import TorchBackend
from reverseqa_sdk.training.calibration import adjust_calibration, measure_readings, read_all
from reverseqa_sdk.training.card import Figures, write_tuned_card
from reverseqa_sdk.training.checkpoints import Checkpoint, load_checkpoint
from reverseqa_sdk.training.export import write_network
from reverseqa_sdk.training.folders import check_target, staged
from reverseqa_sdk.training.settings import Settings, Source
from reverseqa_sdk.training.trainer import train

RECIPE: dict[str, Any] = {
    "step_tokens": 600,
    "replies_per_question": 10,
    "encoder_rate": 1e-4,
    "head_rate": 1e-4,
    "warmup_share": 0.1,
    "decay_share": 0.9,
    "triplet_weight": 0,
    "dropout": False,
    "checkpoint_steps": 25,
}
FEWEST_ROWS = 20
_HELD_SHARE = 0.2
_ROWS_SEEN, _FEWEST_EPOCHS, _MOST_EPOCHS = 2400, 2, 8
_REMINDERS = 400
_MARKER = "unfinished-fine-tuning"


class Comparison(NamedTuple):
    """The measures on rows that a trial run did not train on."""

    before: Figures
    after: Figures
    rows: int
    questions: int  # 0 where there was only one, so that replies were held out instead


def fine_tune(
    rows: str | Path | Iterable[Row],
    out: str | Path,
    start_from: folder.ModelDir = None,
    *,
    device: str = "cpu",
    threads: int = 2,
    seed: int = 0,
) -> Comparison:
    """Write a model folder that has learnt `rows`. The same call resumes an interrupted one.

    A trial on most questions gives the figures and the calibration. The model that is kept then
    learns every row, because a bot goes on asking the questions that were held out.
    """
    listed = read_rows(rows) if isinstance(rows, str | Path) else list(rows)
    out, device = Path(out).expanduser().resolve(), resolve_device(device)
    check_target(out)
    start, inferer = folder.open_ucinet(start_from), ChoiceInferer(start_from, threads=threads)
    taught, held, questions = split(listed, seed)
    work = _work_folder(out, listed, start.path, (threads, seed))
    before = evaluate(held, inferer).figures()
    reminders = _reminders(listed, seed)

    def learn(name: str, own: Sequence[Row]) -> Checkpoint:
        asked = {row.question for row in own}
        files = {"own": own, "reminders": [row for row in reminders if row.question in asked]}
        epochs = min(max(_ROWS_SEEN / len(listed), _FEWEST_EPOCHS), _MOST_EPOCHS)
        sources = []
        for sort, passes in ("own", epochs), ("reminders", 1):
            if files[sort]:
                write_rows(work / f"{name}.{sort}.jsonl", files[sort])
                sources.append(Source(work / f"{name}.{sort}.jsonl", passes))
        settings = Settings(sources, (), str(start.path), threads=threads, seed=seed, **RECIPE)
        train(settings, work / name, device)
        return load_checkpoint(work / name)

    trial = learn("trial", taught)
    readings = read_all(TorchBackend(trial.network, device), trial, held)
    calibration = adjust_calibration(zip(held, readings, strict=True), start.calibration, listed)
    comparison = Comparison(
        before, measure_readings(held, readings, calibration), len(held), questions
    )
    final = learn("final", listed)
    with staged(out) as path:
        write_network(final, path)
        folder.write_ucinet_manifest(path, start.architecture, calibration)
        write_tuned_card(path / folder.CARD, start.path / folder.CARD, len(listed), *comparison[:3])
    shutil.rmtree(work)
    return comparison


def split(rows: Sequence[Row], seed: int) -> tuple[list[Row], list[Row], int]:
    """The rows to train on, the real rows of about a fifth of the questions, and their count."""
    real = [row for row in rows if not row.generated]
    if len({(row.question, row.answer) for row in real}) < FEWEST_ROWS:
        raise InvalidInputError(
            f"Fine-tuning needs at least {FEWEST_ROWS} different labelled replies that were not "
            "generated, to measure and calibrate the result."
        )

    def question_of(row: Row) -> str:
        return row.group or parse_question(row.question, None).text

    by_question = len(set(map(question_of, real))) > 1
    key = question_of if by_question else lambda row: f"{row.question}\n{row.answer}"
    sizes = Counter(map(key, real))
    held, wanted = set(), _HELD_SHARE * len(real)
    for group in random.Random(seed).sample(sorted(sizes), len(sizes)):
        if sizes[group] < 2 * wanted:  # it brings the count nearer
            held.add(group)
            wanted -= sizes[group]
    held = held or {min(sorted(sizes), key=sizes.__getitem__)}
    return (
        [row for row in rows if key(row) not in held],
        [row for row in real if key(row) in held],
        len(held) * by_question,
    )


def _reminders(rows: Sequence[Row], seed: int) -> list[Row]:
    """Generated replies of every meaning, so that what a log lacks is not forgotten."""
    asked = dict.fromkeys((row.question, row.options) for row in rows)
    wanted = [Row(*each, "", labels) for each in asked for labels in typical_labels(len(each[1]))]
    wanted *= -(-_REMINDERS // (2 * len(wanted)))
    chosen = random.Random(seed).sample(wanted, min(_REMINDERS, len(wanted)))
    return augment(chosen, seed=seed).rows


def _work_folder(out: Path, rows: Sequence[Row], start: Path, settings: object) -> Path:
    """Beside `out`. What an interrupted run left there is kept if it was the same job."""
    work = out.with_name(out.name + ".unfinished")
    job = [*map(Row.to_json, rows), str(start), (start / folder.MANIFEST).read_bytes(), settings]
    digest = hashlib.sha256(ascii(job).encode()).hexdigest()
    if work.exists() and any(work.iterdir()):
        if not (work / _MARKER).exists():
            raise InvalidInputError(f"{work} is in the way. Move it, or choose a new --out.")
        if (work / _MARKER).read_text() != digest:
            shutil.rmtree(work)
    work.mkdir(mode=0o700, parents=True, exist_ok=True)  # it holds customers' words
    (work / _MARKER).write_text(digest)
    return work
