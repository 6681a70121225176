import os
from pathlib import Path

import openpyxl
import pytest

from reverseqa_sdk import InvalidInputError
from reverseqa_sdk.antnet import read_antnet
from reverseqa_sdk.cli import main
from reverseqa_sdk.rows import read_rows

DATA = Path(os.environ.get("REVERSEQA_DATA", Path(__file__).parents[2] / "shared" / "data"))
DRINKS = "茶、咖啡和果汁，您要哪个？"


def workbook(tmp_path, entries):
    book = openpyxl.Workbook()
    book.active.append(["domain", "question_type", "question", "answer", "label"])
    for entry in entries:
        book.active.append(["购物", *entry])
    book.save(tmp_path / "data.xlsx")
    return tmp_path / "data.xlsx"


@pytest.mark.parametrize(
    ("question", "options", "labels"),
    [
        (DRINKS, "茶 咖啡 果汁", {"果汁": "001", "咖啡和果汁": "011", "果汁，茶": "101"}),
        (
            DRINKS,
            "茶 果汁",
            {"果汁": "01", "茶": "10", "all": "11", "none_1": "22", "none_2": "00"},
        ),
        ("要油条和豆浆还是面包？", "油条和豆浆 面包", {"面包": "01", "油条和豆浆": "10"}),
        ("自己住还是和同学住？", "自己 和同学", {"和同学": "01", "自己": "10"}),
        ("要10个还是20个？", "10 20 不限", {"不限": "001", 20: "010", 10: "100"}),
    ],
)
def test_options_come_from_the_labels(tmp_path, question, options, labels):
    entries = [(1, question, f"回答{label}", label) for label in labels]
    rows = read_antnet(workbook(tmp_path, entries)).rows
    assert {row.options for row in rows} == {tuple(options.split())}
    assert ["".join(map(str, row.labels)) for row in rows] == list(labels.values())


def test_questions_that_nearly_agree_share_a_group(tmp_path):
    questions = ["您养过小狗吗？", "你养过小狗吗", "明天会下雨吗？"]
    rows = read_antnet(workbook(tmp_path, [(0, text, "嗯", 1) for text in questions])).rows
    assert rows[0].group == rows[1].group != rows[2].group


def test_the_command_accounts_for_every_row(tmp_path, capsys):
    entries = [(0, "去吗？", "去", 1)] * 2 + [(0, "去吗？", None, 0), (1, DRINKS, "随便", "all")]
    path, out = workbook(tmp_path, entries), tmp_path / "new" / "rows.jsonl"
    assert main(["import-antnet", str(path), "--out", str(out)]) == 0
    printed = capsys.readouterr()
    assert [(row.options, row.answer, row.labels) for row in read_rows(out)] == [((), "去", (1,))]
    assert "1 repeated and 2 incomplete" in printed.out
    assert "row 4: no answer" in printed.err
    assert "row 5: no label of its question names an option" in printed.err
    assert main(["import-antnet", str(path), "--out", str(path)]) == 2


@pytest.mark.parametrize(
    ("entry", "message"),
    [((2, "去吗？", "去", 1), "question_type"), ((0, "去吗？", "去", 3), "'3'")],
)
def test_a_value_that_antnet_never_has_is_refused(tmp_path, entry, message):
    with pytest.raises(InvalidInputError, match=f"row 2: .*{message}"):
        read_antnet(workbook(tmp_path, [entry]))


@pytest.mark.skipif(
    not (DATA / "antnet" / "mdata.train.xlsx").exists(),
    reason="needs the AntNet samples: set REVERSEQA_DATA to their folder",
)
@pytest.mark.parametrize(("name", "differing_questions"), [("mdata", 2), ("tdata", 0)])
def test_the_training_sets_are_rebuilt(name, differing_questions):
    rebuilt = read_antnet(DATA / "antnet" / f"{name}.train.xlsx").rows
    pairs = list(zip(rebuilt, read_rows(DATA / "antnet" / f"{name}.train.jsonl"), strict=True))
    assert all((ours.answer, ours.group) == (theirs.answer, theirs.group) for ours, theirs in pairs)
    assert len({ours.question for ours, theirs in pairs if ours != theirs}) <= differing_questions
