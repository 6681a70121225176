import pytest

from reverseqa_sdk.confidence import Calibration
from reverseqa_sdk.questions import parse_question

SURE, UNSURE = (1.0, 3.0), (1.0, -3.0)


def test_a_named_pick_has_its_own_line_only_in_a_list():
    calibration = Calibration(english_pair=UNSURE, english_list=UNSURE, named_from_list=SURE)
    assert calibration(0.5, "tea please", 3, named=True) > 0.9
    assert calibration(0.5, "tea please", 3, named=False) < 0.1
    assert calibration(0.5, "tea please", 2, named=True) < 0.1


def test_a_folder_without_that_line_keeps_the_line_of_its_lists():
    calibration = Calibration(chinese_list=UNSURE)
    assert calibration(0.5, "我要茶", 3, named=True) == calibration(0.5, "我要茶", 3, named=False)


def test_a_chinese_yes_has_its_own_line_where_the_folder_gives_one():
    assert Calibration(yes_no=SURE)(0.5, "好的", 0, named=False) > 0.9
    calibration = Calibration(yes_no=SURE, chinese_yes_no=UNSURE)
    assert calibration(0.5, "好的", 0, named=False) < 0.1
    assert calibration(0.5, "okay", 0, named=False) > 0.9


@pytest.mark.parametrize(
    ("reply", "named"),
    [
        ("i'll have the juice", True),
        ("tea and juice please", True),
        ("not tea, give me juice", False),
        ("no tea", False),
        ("the last one please", False),
    ],
)
def test_a_reading_is_named_when_it_picks_just_what_the_reply_names(inferer, reply, named):
    question = parse_question("What would you like?", ["tea", "coffee", "juice"])
    assert inferer._model.reader(question).read([reply])[0].named is named
