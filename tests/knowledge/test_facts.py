import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reverseqa_sdk import InvalidInputError, Option
from reverseqa_sdk.knowledge import Fact, FactBase

TABLE = {
    "economy class": {"price": "$180", "baggage": "1 bag", "meal": "snack"},
    "business class": {"price": "$520", "baggage": "2 bags"},
    "meal": {"price": "4.50"},
    "Bean Cafe": {"phone": "020 1"},
    "Bean Cafe Airport": {"phone": "020 2", "address": "Gate 4"},
    "Park Hotel": {"phone": "020 3"},
    "面馆": {"电话": "010-1"},
    "面馆(东单店)": {"电话": "010-2", "地址": "东单1号"},
    "面馆(西单店)": {"电话": "010-3"},
    "森林公园": {"门票": "30", "电话": "010-4"},
    "老茶馆": {"营业时间": "9:00", "人均消费": "80"},
    **{f"{number}号酒店": {"电话": f"010-5{number}"} for number in range(9)},
    "东方酒店": {"评分": "4.1"},
    "快捷酒店(西站店)": {"评分": "3.9"},
    "亚朵": {"评分": "4.8"},
    "商务舱": {"价格": "3680元"},
}
FACTS = FactBase(
    [Fact(subject, *pair) for subject, own in TABLE.items() for pair in own.items()],
    aliases={"baggage": ["luggage", "bag"]},
)
CABINS = ["economy class", Option("Upstairs", "business class"), "商务舱", "cargo hold"]


def values(question, options=()):
    answer = FACTS.answer(question, options)
    return answer and [fact.value for fact in answer.sources]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("How much is business class?", ["$520"]),
        ("business class price", ["$520"]),
        ("tell me how much business class is", ["$520"]),
        ("how much luggage can I bring in business class", ["2 bags"]),
        ("how many bags are included in economy class?", ["1 bag"]),
        ("what are the price and baggage of economy class?", ["$180", "1 bag"]),
        ("how much are economy class and business class?", ["$180", "$520"]),
        ("what's economy class's price and business class's baggage?", ["$180", "2 bags"]),
        ("not economy class. how much is business class?", ["$520"]),
        ("how much is the meal?", ["4.50"]),
        ("is there a meal in economy class?", ["snack"]),
        ("what's the phone number of Bean Cafe?", ["020 1"]),
        ("what's the phone number of Bean Cafe Airport?", ["020 2"]),
        ("where is the bean cafe airport?", ["Gate 4"]),
        ("I like Park Hotel. What is the hotel's phone?", ["020 3"]),
        ("面馆（西单店）的电话是多少？", ["010-3"]),
        ("麵館東單店在哪，電話是多少", ["东单1号", "010-2"]),
        ("我想去森林公园玩，你知道这个景点的门票价格吗？", ["30"]),
        ("老茶馆什么时间营业，人均多少？", ["9:00", "80"]),
        ("我想到老茶馆消费，营业时间是？", ["9:00"]),
        ("就住亚朵吧，酒店的评分是多少？", ["4.8"]),
        ("出发前想先问森林公园的电话是多少好提前预约", ["010-4"]),
        ("面馆(东单店)和面馆(西单店)的电话分别是什么", ["010-2", "010-3"]),
    ],
)
def test_a_question_gets_the_facts_that_it_asks_for(question, expected):
    assert values(question) == expected


@pytest.mark.parametrize("options", [(), CABINS])
@pytest.mark.parametrize(
    "question",
    [
        # An unknown branch or subject.
        "what's the phone of Bean Cafe Downtown?",
        "I'm going to Bean Cafe Downtown, what's the phone?",
        "I'm going to Bean Cafe in Leeds, what's the phone?",
        "面馆(南京路店)的电话是多少？",
        "我想去面馆南京路店，电话是多少？",
        "what's the phone of Perk Hotel?",
        "how much is premium economy class?",
        "how much is parking?",
        "I need parking. How much is it?",
        "这个停车多少钱？",
        "not business class, how much then?",
        # An attribute that the subject lacks, or a question about something else.
        "面馆(西单店)的地址是什么？",
        "面馆(西单店)的电话和地址是什么？",
        "how much is Park Hotel?",
        "森林公园附近医院的电话是多少？",
        "我想去森林公园，出租车是什么电话？",
        "森林公园的电话和传真是多少？",
        "加行李的话去商务舱多少钱？",
        "老茶馆有营业执照吗？",
        "how much is wifi in business class?",
        "how much is a meal in business class?",
        "what's the baggage price in business class?",
        "how much time in business class?",
        "is business class nice?",
        # No question.
        "business class",
        "I want business class with baggage",
        "the price of business class is fine",
        "森林公园的电话我有了",
        "",
    ],
)
def test_a_doubtful_question_gets_no_answer(question, options):
    assert values(question, options) is None


@pytest.mark.parametrize(
    ("question", "options", "expected"),
    [
        ("how much is it?", [], None),
        ("how much is it?", ["morning", "evening"], None),
        ("how much is it?", CABINS, ["$180", "$520", "3680元"]),
        ("多少钱？", ["商务舱"], ["3680元"]),
        ("how much is economy?", CABINS, ["$180"]),
        ("how much is econmy class?", CABINS, ["$180"]),
        ("how much is upstairs?", CABINS, ["$520"]),
        ("how much is the second one?", CABINS, ["$520"]),
        ("how much is first?", ["economy class", "first class"], None),
        ("how much is the cargo hold?", CABINS, None),
        ("how much is the meal?", CABINS, ["4.50"]),
    ],
)
def test_the_options_are_the_candidates(question, options, expected):
    assert values(question, options) == expected


def test_the_reply_names_what_it_states():
    assert FACTS.answer("how much is a meal?").text == "For meal, price: 4.50."
    copy = pickle.loads(pickle.dumps(FACTS))
    assert copy.answer("森林公园的门票和电话？").text == "森林公园的门票：30；电话：010-4。"


def test_an_alias_does_not_take_the_end_of_a_name():
    rows = [Fact("静湖", "地址", "1"), Fact("静湖酒店", "地址", "2")]
    facts = FactBase(rows, aliases={"地址": ["酒店的地址"]})
    assert facts.answer("静湖酒店的地址是什么？").sources == (rows[1],)


def test_rows_typed_in_another_case_are_about_the_same_thing():
    rows = [Fact("Tea", "Price", "1"), Fact("tea ", "size", "2")]
    facts = FactBase(rows, aliases={"price": ["damage"]})
    assert facts.answer("damage and size of TEA?").sources == tuple(rows)


def test_subjects_that_differ_only_in_form_need_their_own_spelling():
    facts = FactBase([Fact("A-1", "phone", "1"), Fact("A 1", "phone", "2")])
    assert facts.answer("phone of A-1?").sources == (Fact("A-1", "phone", "1"),)
    assert facts.answer("phone of a1?") is None


@given(st.text(min_size=1).filter(str.strip))
def test_a_value_is_stated_exactly(value):
    assert value in FactBase([Fact("tea", "price", value)]).answer("how much is tea?").text


WORDS = [*TABLE, "price", "phone", "电话", "how much", "and", "和", "?", ",", "的", "(", "second"]


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=7).map(" ".join))
def test_any_message_gets_stored_facts_or_nothing(text):
    answer = FACTS.answer(text, CABINS)
    assert answer is None or (set(answer.sources) <= set(FACTS.facts) and 0 < answer.score <= 1)


def test_a_file_keeps_its_zeros_and_leaves_out_blank_values(tmp_path):
    path = tmp_path / "facts.csv"
    path.write_text("Subject,Attribute,Value\ntea,price,4.50\ntea,code,007\ntea,size,\n")
    assert FactBase.load(path).facts == (Fact("tea", "price", "4.50"), Fact("tea", "code", "007"))


def test_a_json_decimal_is_refused_since_its_zeros_are_lost(tmp_path):
    path = tmp_path / "facts.jsonl"
    rows = (f'{{"subject": "tea", "attribute": "price", "value": {n}}}' for n in ("0", "4.50"))
    path.write_text("\n".join(rows))
    with pytest.raises(InvalidInputError, match=r"line 2: .* in quotes"):
        FactBase.load(path)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: FactBase([]), "from 1 to"),
        (lambda: FactBase(FACTS.facts[:1] * 500_001), "500,000"),
        (lambda: FactBase([("tea", "price", "1")]), "must be a Fact"),
        (lambda: FactBase(FACTS.facts, aliases={"prize": ["cost"]}), "no fact has it"),
        (lambda: FactBase(FACTS.facts, aliases={"price": "cost"}), "must be a list"),
        (lambda: FactBase(FACTS.facts, aliases=["cost"]), "must map"),
        (lambda: Fact("", "price", "1"), "no words"),
        (lambda: FACTS.answer("a" * 2001), "the limit is 2,000"),
    ],
)
def test_a_mistake_is_refused(mistake, message):
    with pytest.raises(InvalidInputError, match=message):
        mistake()
