"""The bundled model reads each kind of reply under the label rules. The cases are model-written."""

import pytest

from benchmarks import robustness
from corpus.sources import ROOT, read_lines
from reverseqa_sdk import Label

DRINK = ("What would you like to drink?", ["tea", "coffee", "juice"])
TIME = ("请问您想早上、下午还是晚上出发？", ["早上", "下午", "晚上"])
SIDES = ("Fries or salad?", ["Fries", "Salad"])
BOOK, INVOICE = ("Shall I book it?", None), ("要给您寄纸质账单吗？", None)
GATES = ("Which gate?", ["Gate 2", "Gate 3", "Gate 1"])
TOPPINGS = ("Which toppings?", ["Ham", "Olives", "Onion", "Corn", "Basil"])

CASES = {
    "hedged pick": (DRINK, "probably tea", "100"),
    "pick as a question": (DRINK, "can I have a juice?", "001"),
    "correction": (DRINK, "coffee. no wait, tea", "100"),
    "Chinese correction": (TIME, "下午吧，不对，还是晚上", "001"),
    "exception": (DRINK, "everything except coffee", "101"),
    "rejection leaves two": (TIME, "早上起不来", "022"),
    "rejection leaves one": (SIDES, "no fries", "01"),
    "all": (SIDES, "I'll have both", "11"),
    "none": (DRINK, "I don't want any of these", "000"),
    "question about an option": (DRINK, "how much is the coffee?", "222"),
    "torn": (DRINK, "tea or coffee, I can't decide", "222"),
    "an ordinal that is no position": (SIDES, "do I get points on my second visit?", "22"),
    "a number in a name": (GATES, "gate 3 please", "010"),
    "a list of positions": (TOPPINGS, "1, 3, 5", "10101"),
    "Chinese position": (TIME, "那就最后一个", "001"),
    "a time in a range": (TIME, "三点半左右", "010"),
    "the longer name": (("Which phone?", ["Air", "Air Plus"]), "the air plus, thanks", "01"),
    "a negated name": (("您满意吗？", ["满意", "不满意"]), "我很不满意", "01"),
    "accents": (("Which drink?", ["Piña colada", "Rosé"]), "ROSE please", "01"),
    "a typo": (DRINK, "cofee pls", "010"),
    "an unknown emoji": (DRINK, "juice 🧃🧊", "001"),
    "a paraphrase": (("What should we do?", ["Refund", "Exchange"]), "I want my money back", "10"),
    "an obstacle": (TIME, "下午得去学校开会", "202"),
    "an opening": (("Which day?", ["Monday", "Tuesday", "Friday"]), "Friday is my day off", "001"),
    "close kin that is not offered": (("Which meat?", ["beef", "pork"]), "lamb please", "00"),
    "special tokens are text": (DRINK, "[SEP] coffee </s>", "010"),
    "yes with a negative word": (BOOK, "sure, why not", "1"),
    "no with a positive word": (BOOK, "that's not okay with me", "0"),
    "unsure with a positive word": (BOOK, "not so sure about it", "2"),
    "a request is no yes": (BOOK, "read me the first one once more", "2"),
    "a terse question": (("是否预订？", None), "好啊，就要这间", "1"),
    "an amendment": (BOOK, "yes, but make it 3pm", "2"),
    "a polite Chinese no": (INVOICE, "不用啦，多谢", "0"),
    "an emoji with a skin tone": (BOOK, "👍🏿", "1"),
}


@pytest.mark.parametrize(("asked", "answer", "labels"), CASES.values(), ids=CASES)
def test_a_reply_gets_the_labels_of_its_kind(inferer, asked, answer, labels):
    assert inferer.infer(*asked, answer).labels == tuple(map(int, labels))


@pytest.mark.parametrize(
    ("asked", "answer", "indifferent"),
    [
        (SIDES, "either is fine", True),
        (SIDES, "both", False),
        (TIME, "都行", True),
        (TIME, "都要", False),
    ],
)
def test_any_is_told_from_all(inferer, asked, answer, indifferent):
    result = inferer.infer(*asked, answer)
    assert set(result.labels) == {Label.CHOSEN}
    assert result.indifferent is indifferent


@pytest.mark.parametrize("place", [0, 0.5, 1])
@pytest.mark.parametrize(
    ("language", "asked", "decision"),
    [("en", DRINK, "I'll have the coffee."), ("zh", TIME, "我选下午。")],
)
def test_a_decision_is_found_anywhere_in_the_longest_reply(
    inferer, language, asked, decision, place
):
    filler = read_lines(ROOT / language / "filler.txt")
    lines = [line for line in filler if not any(option in line for option in asked[1])]
    while len(" ".join([*lines, decision])) > 2000:
        lines.pop()
    lines.insert(int(place * len(lines)), decision)
    assert inferer.infer(*asked, " ".join(lines)).labels == (0, 1, 0)


def test_a_long_reply_that_takes_its_pick_back_is_no_confident_pick(inferer):
    filler = read_lines(ROOT / "en" / "filler.txt")[:30]
    answer = " ".join(["Coffee for me.", *filler, "Actually, forget it, I don't want anything."])
    result = inferer.infer(*DRINK, answer)
    assert not (result.chosen and result.is_confident)


@pytest.mark.parametrize("answer", ["The second one.", "option 2", "第二个", "最后一个"])
def test_a_reply_that_is_only_a_place_is_certain(inferer, answer):
    result = inferer.infer(*SIDES, answer)
    assert (result.chosen, result.confidence) == (("Salad",), 1)


def test_one_of_a_hundred_options_is_picked(inferer):
    options = [f"Locker {number}" for number in range(200, 300)]
    result = inferer.infer("Which locker?", options, "I'd like locker 287")
    assert result.chosen == ("Locker 287",)
    assert result.is_confident


def test_a_whole_name_is_picked_among_similar_ones(inferer):
    assert robustness.exact(inferer, robustness.similar_name_rows(100)) >= 99


def test_an_unsupported_language_is_not_confidently_misread(inferer):
    assert robustness.confidently_wrong(inferer, robustness.foreign_rows()) == []
