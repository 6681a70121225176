"""A reply that names something else, which only looks or sounds like an option."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reverseqa_sdk.questions import parse_question
from reverseqa_sdk.text.mention import Kind
from reverseqa_sdk.text.mentions import MentionFinder
from reverseqa_sdk.text.normalise import normalise

OTHER_THINGS = [
    ("Tuesday|Friday", "thursday please"),
    ("Austria|Peru", "Australia"),
    ("Ireland|Spain", "I'm in Iceland"),
    ("beer|juice", "beef"),
    ("sixty|ten", "six"),
    ("fifteen|thirty", "sixteen"),
    ("satisfied|neutral", "unsatisfied"),
    ("unsatisfied|neutral", "satisfied"),
    ("inbound|transfer", "outbound"),
    ("male|other", "female"),
    ("CA1234|MU5678", "CA1235"),
    ("2021|2024", "2022"),
    ("四点|六点", "十点吧"),
    ("山西|江苏", "陕西"),
    ("福州|广州", "我在抚州"),
]
SAME_THINGS = [
    ("Tuesday|Friday", "tusday"),
    ("Grey|Blue", "gray"),
    ("Theatre|Park", "the theater"),
    ("Colour|Mono", "color"),
    ("Women|Kids", "woman"),
    ("Dairy|Eggs", "diary"),
    ("Salted|Sweet", "salty"),
    ("Dessert|Soup", "desert"),
    ("商务舱|经济舱", "商物舱"),
    ("$199|$450", "the 200 dollar one"),
]


def wholly_named(options, reply):
    finder = MentionFinder(parse_question("?", options).names)
    found = finder.find(normalise(reply).text)
    return {each.option for each in found if each.kind in (Kind.NAME, Kind.QUANTITY)}


@pytest.mark.parametrize(("options", "reply"), OTHER_THINGS)
def test_another_word_is_never_a_confident_pick(inferer, options, reply):
    options = options.split("|")
    assert not wholly_named(options, reply)
    result = inferer.infer("Which one?" if reply.isascii() else "您选哪个？", options, reply)
    assert not (options[0] in result.chosen and result.is_confident)


@pytest.mark.parametrize(("options", "reply"), SAME_THINGS)
def test_another_spelling_still_names_the_option(inferer, options, reply):
    options = options.split("|")
    assert wholly_named(options, reply) == {0}
    result = inferer.infer("Which one?" if reply.isascii() else "您选哪个？", options, reply)
    assert result.chosen == (options[0],)
    assert result.confidence > 0.5


def test_a_lookalike_casts_no_doubt_on_a_pick_by_name(inferer):
    result = inferer.infer("Which day?", ["Tuesday", "Friday"], "Tuesday please, not thursday")
    assert (result.chosen, result.is_confident) == (("Tuesday",), True)


@given(st.integers(10_000, 99_989), st.integers(1, 9))
def test_an_order_number_is_never_rounded(number, off):
    assert not wholly_named([f"order {number}", "something else"], f"order {number + off}")
