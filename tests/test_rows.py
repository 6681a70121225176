import csv
import json
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reverseqa_sdk import InvalidInputError, Option
from reverseqa_sdk.cells import read_labels, read_options
from reverseqa_sdk.rows import Row, read_questions, read_rows, write_rows

SAMPLE = Path(__file__).parent.parent / "examples" / "replies.csv"
DRINKS = ("Tea", Option("咖啡", aliases=["coffee"]), "Milk, warm")


@pytest.mark.parametrize(
    ("cell", "options"),
    [
        ("", ()),
        ("N/A", ()),
        ("[]", ()),
        ('["a|b", {"text": "c", "aliases": ["d"]}]', ("a|b", Option("c", aliases=["d"]))),
        ("['a', \"b's\"]", ("a", "b's")),
        ("Paris, France | Rome; Italy", ("Paris, France", "Rome; Italy")),
        ("a, b\r\nc\n", ("a, b", "c")),
        ("茶、咖啡；牛奶", ("茶、咖啡", "牛奶")),
        ("茶、咖啡", ("茶", "咖啡")),
        ("茶，咖啡", ("茶", "咖啡")),
        ("10,20,30", ("10", "20", "30")),
        ("$1,000, $2,500", ("$1,000", "$2,500")),
        ('Combo (burger, fries), "No, thanks"', ("Combo (burger, fries)", "No, thanks")),
        ("[A] tea | [B] milk", ("[A] tea", "[B] milk")),
    ],
)
def test_options_in_a_cell(cell, options):
    assert read_options(cell) == options


@pytest.mark.parametrize(
    "cell", ["100,200,300", "Yes, please,No", '["a", "b"', "[a, b]", "['a' 'b']"]
)
def test_options_that_cannot_be_told_apart_are_refused(cell):
    with pytest.raises(InvalidInputError, match=r"\|"):
        read_options(cell)


@pytest.mark.parametrize(
    ("given", "options", "labels"),
    [
        ([1, 2, 0], DRINKS, (1, 2, 0)),
        ("[0, 2, 2]", DRINKS, (0, 2, 2)),
        ("0 1 0", DRINKS, (0, 1, 0)),
        ("０；１；１", DRINKS, (0, 1, 1)),
        ("TEA", DRINKS, (1, 0, 0)),
        ("coffee, tea", DRINKS, (1, 1, 0)),
        ("milk, warm", DRINKS, (0, 0, 1)),
        ("Milk, warm | 咖啡", DRINKS, (0, 1, 1)),
        (["coffee", "tea"], DRINKS, (1, 1, 0)),
        ("None", DRINKS, (0, 0, 0)),
        ("都要", DRINKS, (1, 1, 1)),
        ("不確定", DRINKS, (2, 2, 2)),
        ("Yes.", (), (1,)),
        ("否", (), (0,)),
        ("2.0", (), (2,)),
        (False, (), (0,)),
        ("no", ("tea",), (0,)),
        ("no", ("yes", "no"), (0, 1)),
        (20, ("10", "20"), (0, 1)),
        ("3", ("1", "2", "3"), (0, 0, 1)),
        ('["2"]', ("1", "2", "3"), (0, 1, 0)),
        ("0,1,0", ("0", "1", "2"), (0, 1, 0)),
        ("[1, 2]", ("1", "2"), (1, 2)),
        ('["none"]', ("some", "None"), (0, 1)),
    ],
)
def test_labels_as_people_write_them(given, options, labels):
    assert read_labels(given, options) == labels


@pytest.mark.parametrize(
    ("given", "options", "message"),
    [
        ("", DRINKS, "empty"),
        ("[]", DRINKS, "empty"),
        ("2", ("1", "2", "3"), r"'2' is ambiguous.*\[\"2\"\].*\[2, 2, 2\]"),
        ("1, 2", ("1", "2"), "ambiguous"),
        ("none", ("some", "None"), "ambiguous"),
        ("x", (Option("a", aliases=["x"]), Option("b", aliases=["x"])), "several options"),
        ("1", DRINKS, "3 numbers"),
        ("0,1", DRINKS, "3 numbers"),
        ("yes", DRINKS, "does not fit"),
        ("tea | juice", DRINKS, "'tea . juice' does not fit"),
        ("tea", (), "write yes, no or unsure"),
        ([0, 3, 0], DRINKS, "each 0, 1 or 2"),
    ],
)
def test_a_label_is_never_guessed(given, options, message):
    with pytest.raises(InvalidInputError, match=message):
        read_labels(given, options)


def test_an_error_names_the_file_and_the_row(tmp_path):
    path = tmp_path / "logs.csv"
    path.write_text("问题,选项,回复,标签\n要吗,,要,是\n,,不,否", encoding="utf-8")
    with pytest.raises(InvalidInputError, match=r"logs\.csv, row 3: The question is empty"):
        read_rows(path)


def test_questions_need_no_answer_or_labels(tmp_path):
    path = tmp_path / "questions.csv"
    path.write_text("question,options\nWhich?,a|b")
    assert read_questions(path) == [Row("Which?", ("a", "b"), "")]
    path.write_text("question,options,reply,label,group\nWhich?,a|b,b,b,\nSure?,,,,7")
    expected = [Row("Which?", ("a", "b"), "b", (0, 1)), Row("Sure?", (), "", group="7")]
    assert read_questions(path) == expected


def test_the_sample_is_read():
    expected = Row("请问您想坐高铁还是飞机？", ("高铁", "飞机"), "都行", (1, 1), kind="several")
    assert expected in read_rows(SAMPLE)


@st.composite
def labelled_rows(draw):
    names = st.sampled_from(["tea", "a, b", "茶", "1,000", "x (y; z)", "7"])
    options = tuple(draw(st.lists(names, unique=True, max_size=4).filter(lambda o: len(o) != 1)))
    labels = tuple(draw(st.integers(0, 2)) for _ in range(len(options) or 1))
    answer = draw(st.text('a茶,;"\n\t 1')).strip()
    return Row("Which; one?", options, answer, labels, group=draw(st.sampled_from([None, "g"])))


@settings(max_examples=25)
@given(st.lists(labelled_rows(), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_every_format_gives_the_same_rows(tmp_path_factory, rows, separator):
    folder = tmp_path_factory.getbasetemp()
    table = [["Question", "Options", "Reply", "Label", "Group"]]
    for row in rows:
        chosen = [name for name, label in zip(row.options, row.labels, strict=False) if label]
        label = " | ".join(chosen) if chosen and 2 not in row.labels else json.dumps(row.labels)
        table.append([row.question, "|".join(row.options), row.answer, label, row.group])
    write_rows(folder / "rows.jsonl", rows)
    with (folder / "rows.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows(table)
    book = openpyxl.Workbook()
    for cells in table:
        book.active.append(cells)
    book.save(folder / "rows.xlsx")
    for suffix in "jsonl", "csv", "xlsx":
        assert read_rows(folder / f"rows.{suffix}") == rows
