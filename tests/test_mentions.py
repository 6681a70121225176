import pytest
from hypothesis import given
from hypothesis import strategies as st

from reverseqa_sdk import Option
from reverseqa_sdk.questions import parse_question
from reverseqa_sdk.text.mentions import MentionFinder, distinctive
from reverseqa_sdk.text.normalise import normalise
from reverseqa_sdk.text.numerals import read_number

FOUR = "red|green|blue|white"
PRICES = "Under $50|$50-$100|Over $100"


def mentions(options, reply):
    options = options.split("|") if isinstance(options, str) else options
    return MentionFinder(parse_question("?", options).names).find(normalise(reply).text)


def singled_out(options, reply):
    return sorted({mention.option for mention in distinctive(mentions(options, reply))})


@pytest.mark.parametrize(
    ("options", "reply", "expected"),
    [
        ("Economy class|Business class", "BUSINESS please", [1]),
        (["Economy", Option("Business", aliases=["biz"])], "biz", [1]),
        ("Pro|Pro Max", "the pro max", [1]),
        ("Pro|Pro Max", "just the pro", [0]),
        ("Pro|Pro Max", "promax", [1]),
        ("满意|不满意", "我不满意", [1]),
        ("满意|不满意", "挺满意的", [0]),
        ("咖啡|不要咖啡", "我要咖啡", [0, 1]),
        ("C|C++|C#", "c++ for me", [1]),
        ("A+|A-|O+", "I am A-", [1]),
        ("tea|coffee", "steam", []),
        ("Monday|Sunday", "sunday", [1]),
        ("Tuesday|Wednesday", "wed", [1]),
        ("espresso|cappuccino", "capuchino", [1]),
        ("经济舱|商务舱", "伤物仓", [1]),
        ("经济舱|商务舱", "商務艙", [1]),
        ("咖啡|奶茶", "kafei", [0]),
        ("👍|👎", "👎 sorry", [1]),
    ],
)
def test_names(options, reply, expected):
    assert singled_out(options, reply) == expected


@pytest.mark.parametrize(
    ("options", "reply", "expected"),
    [
        (FOUR, "the last one", [3]),
        (FOUR, "second to last", [2]),
        (FOUR, "the 3rd", [2]),
        (FOUR, "1, 2, 4", [0, 1, 3]),
        (FOUR, "1,2,4", [0, 1, 3]),
        (FOUR, "B", [1]),
        (FOUR, "a and c", [0, 2]),
        (FOUR, "I want a refund", []),
        (FOUR, "the nice one", []),
        (FOUR, "the first two", [0, 1]),
        (FOUR, "the fifth", []),
        (FOUR, "第二个", [1]),
        (FOUR, "倒数第二个", [2]),
        (FOUR, "后两个", [2, 3]),
        (FOUR, "第一二个", [0, 1]),
        (FOUR, "等一下", []),
        ("red|green|blue", "中间那个", [1]),
        ("Room 3|Room 1|Room 2", "room 3", [0]),
        ("Economy|Business|First class", "first class", [2]),
        ("2 people|4 people|6 people", "3", []),
        ("2 people|4 people|6 people", "option 3", [2]),
    ],
)
def test_positions(options, reply, expected):
    assert singled_out(options, reply) == expected


@pytest.mark.parametrize(
    ("options", "reply", "expected"),
    [
        (PRICES, "about seventy five bucks", [1]),
        (PRICES, "1,200", [2]),
        (PRICES, "50", [1]),
        (PRICES, "less than 100", [1]),
        (PRICES, "two fifty", [2]),
        (PRICES, "the cheapest", [0]),
        ("18岁以下|18-35岁|35岁以上", "我二十八", [1]),
        ("18岁以下|18-35岁|35岁以上", "三十五多", [2]),
        ("3000以下|3000-5000|5000以上", "四千五", [1]),
        ("5万以下|5-10万|10万以上", "80000", [1]),
        ("Morning|Afternoon|Evening", "around 7pm", [2]),
        ("Morning|Afternoon|Evening", "at 3", [1]),
        ("上午|下午|晚上", "九点半", [0]),
        ("9-12|2-5pm", "3:30 pm", [1]),
        ("08:00|14:30|20:00", "下午两点半", [1]),
        ("08:00|14:30|20:00", "half past two", [1]),
        ("6 months|12 months|24 months", "two years", [2]),
        ("Up to 4|Up to 12|Up to 80", "nine of us", [1]),
        ("1-2 days|3-5 days", "40", []),
    ],
)
def test_quantities(options, reply, expected):
    assert singled_out(options, reply) == expected


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("two hundred and five", 205),
        ("a dozen", 12),
        ("twenty-first", 21),
        ("1.5k", 1500),
        ("两百五", 250),
        ("三四百", 350),
    ],
)
def test_numbers_in_words(text, value):
    assert read_number(text) == value


PIECES = st.sampled_from(
    "第 一 两 十 万 零 点 半 个 到 以上 米 最后 : - . , $".split()
    + "0 3 12 999999999999 pm to one a hundred first last under".split()
    + [" "] * 6
)
PHRASES = st.lists(PIECES | st.text(max_size=2), min_size=1, max_size=10).map("".join)


@given(st.lists(PHRASES, min_size=1, max_size=5), PHRASES)
def test_mentions_lie_inside_the_reply_and_the_list(names, reply):
    text = normalise(reply).text
    for mention in MentionFinder([[normalise(name).text] for name in names]).find(text):
        assert 0 <= mention.start < mention.end <= len(text)
        assert 0 <= mention.option < len(names)
