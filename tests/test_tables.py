import csv
import datetime
import json
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reverseqa_sdk import InvalidInputError, tables, workbooks
from reverseqa_sdk.tables import read_records, write_csv

COLUMNS = ["question", "answer", "label"]
CLEAN = [["Tea?", "yes, 谢谢", "1"], ["Milk?", "no", "0"]]


def values(path, **settings):
    records = read_records(path, COLUMNS, other_names={"answer": ["reply", "回答"]}, **settings)
    return [[record.fields[name] for name in COLUMNS] for record in records]


def saved(tmp_path, content, name="logs.csv"):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return tmp_path / name


def workbook(tmp_path, *sheets, merged=(), formats=()):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for number, rows in enumerate(sheets, 1):
        sheet = book.create_sheet(f"S{number}")
        for row in rows:
            sheet.append(row)
    for block in merged:
        sheet.merge_cells(block)
    for cell, number_format in formats:
        sheet[cell].number_format = number_format
    book.save(tmp_path / "logs.xlsx")
    return tmp_path / "logs.xlsx"


def edited(path, old, new):
    """A workbook with its markup changed to what another program would write."""
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert any(old in part for part in parts.values())
    with zipfile.ZipFile(path, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part.replace(old, new))
    return path


@pytest.mark.parametrize(
    "text",
    [
        'question,answer,label\nTea?,"yes, 谢谢",1\nMilk?,no,0',
        "\ufeffQuestion;REPLY ; Label\r\nTea?;yes, 谢谢;1\r\nMilk?;no;0\r\n",
        "question\t回答\tlabel\rTea?\tyes, 谢谢\t1\rMilk?\tno\t0\r",
        "sep=:\r\nquestion:answer:label\nTea?:yes, 谢谢:1\nMilk?:no:0",
        "March, week 2\n\n;;;\n;question;;answer;label\n;Tea?;;yes, 谢谢;1\n;;;;\n;Milk?;;no;0",
        'label, note, answer, question, note\n1, a, "yes, 谢谢", Tea? , b\n0,,no,Milk?',
        "question;answer;label\nTea?;yes, 谢谢;1;\nquestion;answer;label\nMilk?;no;0",
        "question;reply;answer;label\nTea?;x;yes, 谢谢;1\nMilk?;x;no;0",
    ],
)
def test_csv_is_read_however_it_was_saved(tmp_path, text):
    assert values(saved(tmp_path, text)) == CLEAN


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "logs.csv has no rows"),
        ("question,answer,label\n", "logs.csv has no rows"),
        ("Title\nquestion;answer\na;b", "row 2: No column is headed label"),
        ("question,answer,label\n\na,yes, please,1", "row 3: The row has 4 cells"),
        ("question,answer,label\na,b", "row 2: The row has 2 cells"),
        ('question,answer,label\na,"b,1\nc,d,0', "row 2: A quote is unclosed"),
        ('question,answer,label\na,"b,1\nc,"d, e",0', "row 2: A quote is unclosed"),
        ("question,answer,label,Label\na,b,1,0", "row 1: 'label' and 'Label' each name"),
        ("question,reply,回答,label\na,b,c,0", "row 1: 'reply' and '回答' each name"),
        ("a,b,1\nquestion,answer,label\nc,d,0", "row 1: This looks like data"),
        ("question,answer,label\n茶,好,1".encode("gbk"), "line 2: Not UTF-8.*CSV UTF-8"),
        (b"\xd0\xcf\x11\xe0", "Save it as xlsx"),
        (b"PK\x03\x04 cut short", "not a readable xlsx"),
    ],
)
def test_a_faulty_file_is_refused_with_its_row_and_cause(tmp_path, content, message):
    with pytest.raises(InvalidInputError, match=message):
        values(saved(tmp_path, content))


def test_json_lines_keep_their_types_and_break_only_at_line_ends(tmp_path):
    line = json.dumps({"Question": "a\u2028b", "Reply": "c", "label": [1]}, ensure_ascii=False)
    path = saved(tmp_path, f"\ufeff{line}\r\n\n\ufeff{line}", "logs.txt")
    assert values(path) == [["a\u2028b", "c", [1]]] * 2
    assert read_records(path, ["question"])[1].place == f"{path}, line 3"


def test_a_workbook_gives_what_its_cells_show(tmp_path):
    rows = [
        ["Replies"],
        [None, *COLUMNS, "when"],
        [None, "How many?", 2, 1.0, datetime.date(2024, 1, 2)],
        [None, None, 0.07, True],
        [],
        [None, "Which?", 2.5, 0, "#N/A"],
    ]
    path = workbook(tmp_path, rows, merged=["A1:E1", "B3:B4"], formats=[("C4", "0%")])
    expected = [["How many?", "2", "1"], ["How many?", "7%", "TRUE"], ["Which?", "2.5", "0"]]
    assert values(path) == expected


def test_every_sheet_is_read_but_notes(tmp_path):
    path = workbook(tmp_path, [["Notes"]], [COLUMNS, CLEAN[0]], [], [COLUMNS[::-1], CLEAN[1][::-1]])
    assert values(path) == CLEAN
    assert read_records(path, COLUMNS)[1].place == f"{path}, sheet 'S4', row 2"


def test_a_sheet_of_data_with_no_header_is_not_passed_over(tmp_path):
    with pytest.raises(InvalidInputError, match="sheet 'S2', row 1: No column is headed"):
        values(workbook(tmp_path, [COLUMNS, CLEAN[0]], [CLEAN[1]]))


def test_a_sheet_that_understates_its_size_is_read_whole(tmp_path):
    path = edited(workbook(tmp_path, [COLUMNS, *CLEAN]), b'ref="A1:C3"', b'ref="A1:C2"')
    assert values(path) == CLEAN


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        (datetime.date(2024, 1, 2), "a date or time"),
        (datetime.time(9, 30), "a date or time"),
        ("=A2", "a formula with no saved value"),
        ("#NAME?", "the error #NAME"),
    ],
)
def test_a_cell_whose_text_is_lost_is_refused(tmp_path, cell, cause):
    with pytest.raises(InvalidInputError, match=f"row 2: The answer cell holds {cause}"):
        values(workbook(tmp_path, [COLUMNS, ["When?", cell, 1]]))


@pytest.mark.parametrize("result", ["soon", ""])
def test_a_formula_gives_its_saved_value(tmp_path, result):
    path = workbook(tmp_path, [COLUMNS, ["When?", "=D2", 1]])
    edited(path, b'<c r="B2"><f>D2</f>', f'<c r="B2" t="str"><f>D2</f><v>{result}</v>'.encode())
    assert values(path) == [["When?", result, "1"]]


@pytest.mark.parametrize(
    ("module", "limit"),
    [(tables, "MAX_FILE_BYTES"), (workbooks, "MAX_UNZIPPED_BYTES"), (workbooks, "MAX_CELLS")],
)
def test_a_file_past_a_limit_is_refused(tmp_path, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 8)
    with pytest.raises(InvalidInputError, match=r"logs\.xlsx.*the limit"):
        values(workbook(tmp_path, [COLUMNS, *CLEAN]))


CELL = st.text("=+-@＝'\",;\t\r\n a茶").map(str.strip)


@given(st.lists(st.lists(CELL, min_size=3, max_size=3).filter(any), min_size=1, max_size=3))
def test_written_csv_holds_no_formula_and_reads_back(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    write_csv(path, COLUMNS, rows)
    assert values(path) == rows
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert not [cell for row in csv.reader(file) for cell in row if cell[:1] in list("=+-@＝")]
