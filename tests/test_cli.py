import json
import subprocess
import sys

import pytest

from reverseqa_sdk.cli import main
from reverseqa_sdk.rows import Row, parse_row
from reverseqa_sdk.training.metrics import accuracy, confusion, macro_f1

ROW = {
    "question": "要哪个？",
    "options": ["茶", {"text": "咖啡", "aliases": ["coffee"]}],
    "answer": "coffee",
}
ONE = ["infer", "-q", "Tea or coffee?", "-o", "tea", "coffee", "-a", "coffee"]


def test_one_reply_prints_a_table(capsys):
    assert main(ONE) == 0
    assert [line.split() for line in capsys.readouterr().out.splitlines()[1:3]] == [
        ["un-chosen", "1.00", "tea"],
        ["chosen", "1.00", "coffee"],
    ]


def test_one_reply_prints_json(capsys):
    main([*ONE, "--json"])
    assert json.loads(capsys.readouterr().out)["labels"] == [0, 1]


def test_an_option_cannot_steer_the_terminal(capsys):
    main(["infer", "-q", "Which?", "-o", "a\x1b[2Jb", "c", "-a", "c"])
    assert "\x1b" not in capsys.readouterr().out


def test_a_stream_reports_a_bad_line_and_goes_on():
    surrogate = json.dumps(ROW | {"options": ["茶", "咖\ud800啡"], "answer": "茶"})
    lines = "\n".join([json.dumps(ROW), "{oops", "", surrogate])
    command = [sys.executable, "-m", "reverseqa_sdk", "infer"]
    done = subprocess.run(command, input=lines.encode(), capture_output=True)
    first, bad, last = map(json.loads, done.stdout.splitlines())
    assert (first["chosen"], bad["line"], last["chosen"]) == (["咖啡"], 2, ["茶"])
    assert done.returncode == 2


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_evaluate_scores_a_file_however_it_was_saved(tmp_path, capsys, encoding, newline):
    rows = [ROW | {"labels": [0, 1]}, ROW | {"labels": [1, 1]}]
    text = "".join(json.dumps(row, ensure_ascii=False) + "\n\n" for row in rows)
    (tmp_path / "rows.jsonl").write_text(text, encoding=encoding, newline=newline)
    main(["evaluate", str(tmp_path / "rows.jsonl"), "--json"])
    report = json.loads(capsys.readouterr().out)
    assert (report["rows"], report["accuracy"], report["exact"]) == (2, 75, 50)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no rows"),
        (json.dumps(ROW).encode(), "line 1: Expected an object with the keys"),
        (json.dumps(ROW | {"labels": [1]}).encode(), "labels must be a list of 2"),
        (json.dumps(ROW | {"labels": [0, 1]}, ensure_ascii=False).encode("gbk"), "UTF-8"),
        ((json.dumps(ROW | {"labels": [0, 1]}) + "\r\n").encode("utf-16"), "UTF-8"),
    ],
)
def test_evaluate_names_what_is_wrong_with_a_file(tmp_path, capsys, content, message):
    (tmp_path / "rows.jsonl").write_bytes(content)
    assert main(["evaluate", str(tmp_path / "rows.jsonl")]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("teacher", ["Ms Li", 7, ["a", "b", "c"]])
def test_a_users_own_teacher_column_is_no_soft_label(teacher):
    line = json.dumps(ROW | {"labels": [0, 1], "teacher": teacher})
    assert parse_row(line, labelled=True).teacher is None


def test_accuracy_weighs_questions_equally_and_f1_weighs_labels_equally():
    rows = [Row("a", ("x", "y"), "", (1, 0))] * 3 + [Row("b", (), "", (2,))]
    predictions = [(1, 0), (1, 0), (1, 1), (0,)]
    assert accuracy(rows, predictions) == pytest.approx((5 / 6 + 0) / 2)
    assert macro_f1(confusion(rows, predictions)) == pytest.approx((4 / 6 + 6 / 7 + 0) / 3)


@pytest.mark.parametrize("threads", ["1", "2"])
def test_a_stream_answers_each_line_before_the_next_comes(threads):
    command = [sys.executable, "-m", "reverseqa_sdk", "infer", "--threads", threads]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for answer, labels in ("go ahead", [1]), ("no thanks", [0]):
            row = {"question": "Book it?", "options": [], "answer": answer}
            process.stdin.write(json.dumps(row).encode() + b"\n")
            process.stdin.flush()
            assert json.loads(process.stdout.readline())["labels"] == labels
    assert process.returncode == 0
