import shutil
from pathlib import Path

import pytest

from reverseqa_sdk import ChoiceInferer, InvalidInputError
from reverseqa_sdk.cli import main
from reverseqa_sdk.rows import Row

pytest.importorskip("onnxscript", reason="needs the train extra")

from reverseqa_sdk.training import fine_tuning, trainer
from reverseqa_sdk.training.folders import staged

TINY = Path(__file__).parent / "stored" / "ucinet-format-1"
# A trade's own words: "zap" is a yes and "moo" a no.
ROWS = [
    Row(f"book {thing}", (), f"{word} {tail}", (label,))
    for thing in "abcdefghij"
    for word, label in (("zap", 1), ("moo", 0))
    for tail in ("it", "please", "a", "b", "c")
]


def test_held_out_questions_are_not_trained_on_in_any_form():
    generated = [Row(row.question.upper(), (), "yes", (1,), generated=True) for row in ROWS]
    taught, held, questions = fine_tuning.split([*ROWS, *generated], seed=0)
    assert (len(held), len(taught), questions) == (20, 160, 2)
    assert not any(row.generated for row in held)
    assert not {row.question.lower() for row in taught} & {row.question for row in held}


def test_with_one_question_replies_are_held_out():
    rows = [Row("book it", (), f"reply {n % 25}", (1,)) for n in range(50)]
    taught, held, questions = fine_tuning.split(rows, seed=0)
    assert (len(held), questions) == (10, 0)
    assert not {row.answer for row in taught} & {row.answer for row in held}


def test_too_few_rows_are_refused(tmp_path):
    with pytest.raises(InvalidInputError, match="at least 20"):
        fine_tuning.fine_tune(ROWS[:19], tmp_path / "model", TINY)


def test_an_interrupted_run_spoils_nothing_and_resumes(tmp_path, monkeypatch, capsys):
    out, log = shutil.copytree(TINY, tmp_path / "model"), tmp_path / "log.csv"
    lines = (f"{row.question};;{row.answer};{row.labels[0]}\n" for row in ROWS)
    log.write_text("Question;Options;Answer;Label\n" + "".join(lines))
    command = ["train", str(log), "--from", str(TINY), "--out", str(out)]
    monkeypatch.setitem(fine_tuning.RECIPE, "head_rate", 5e-3)  # the tiny model knows nothing
    monkeypatch.setitem(fine_tuning.RECIPE, "encoder_rate", 2e-3)
    monkeypatch.setitem(fine_tuning.RECIPE, "step_tokens", 100)
    saved, save = [], trainer.save_checkpoint

    def save_and_stop_once(run, checkpoint):
        save(run, checkpoint)
        saved.append((run.name, checkpoint.step))
        if len(saved) == 1:
            raise KeyboardInterrupt

    monkeypatch.setattr(trainer, "save_checkpoint", save_and_stop_once)
    assert main(command) == 130
    assert all(file.read_bytes() == (TINY / file.name).read_bytes() for file in out.iterdir())

    assert main(command) == 0
    assert len(set(saved)) == len(saved)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["log.csv", "model"]
    before, after = (line.split() for line in capsys.readouterr().out.splitlines()[2:4])
    assert float(before[2]) < float(after[2]) == 100
    inferer = ChoiceInferer(out)
    assert all(inferer.infer(row.question, None, row.answer).labels == row.labels for row in ROWS)
    assert "Made up" in (out / "README.md").read_text(encoding="utf-8")


def test_a_folder_with_other_files_is_never_replaced(tmp_path):
    out = shutil.copytree(TINY, tmp_path / "model")
    (out / "notes.txt").write_text("mine")
    with pytest.raises(InvalidInputError, match="not a model's"):
        fine_tuning.fine_tune(ROWS, out, TINY)


def test_a_failed_export_leaves_the_old_folder(tmp_path):
    out = shutil.copytree(TINY, tmp_path / "model")
    with pytest.raises(ZeroDivisionError), staged(out) as path:
        (path / "config.json").write_text(str(1 / 0))
    assert list(tmp_path.iterdir()) == [out]
    assert (out / "config.json").read_bytes() == (TINY / "config.json").read_bytes()


def test_rows_without_from_say_what_to_add(capsys):
    assert main(["train", "log.csv", "--out", "model"]) == 2
    assert "--from bundled" in capsys.readouterr().err
