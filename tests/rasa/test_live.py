"""The example bot, with two slots outside its form added, on a real Rasa 3.6 server.

The action server runs in this interpreter, so each environment tests its own rasa-sdk.
"""

import os
import shutil
import subprocess
import uuid
from pathlib import Path

import pytest

from tests.rasa.servers import ENVIRONMENT, action_server, request, serve

pytest.importorskip("rasa_sdk", reason="needs the rasa extra")
RASA_PYTHON = os.environ.get("RASA_PYTHON")
pytestmark = pytest.mark.skipif(
    not RASA_PYTHON, reason="set RASA_PYTHON to the python of Rasa 3.6 (see .ci/rasa-env)"
)

HERE = Path(__file__).parent
EXAMPLE = HERE.parents[1] / "examples" / "rasa_bot"
START = {
    "en": "Check out the ticket from Beijing to Shanghai tomorrow.",
    "zh": "查询明天从北京去上海的机票。",
}
TIMES = {"en": ["morning", "afternoon", "evening"], "zh": ["早上", "下午", "晚上"]}


@pytest.fixture(scope="module")
def rasa(tmp_path_factory):
    bot = tmp_path_factory.mktemp("rasa") / "bot"
    shutil.copytree(EXAMPLE, bot, ignore=shutil.ignore_patterns("models", ".rasa"))
    for folder, name in (("domain", "domain.yml"), ("actions", "actions.py")):
        (bot / folder).mkdir()
        (bot / name).rename(bot / folder / name)
        shutil.copy(HERE / "outside_forms" / name, bot / folder / f"outside_{name}")
    for name in ("facts.csv", "faq.csv"):
        (bot / name).rename(bot / "actions" / name)
    shutil.copy(HERE / "outside_forms" / "rules.yml", bot / "data" / "outside_rules.yml")

    command = [os.path.abspath(RASA_PYTHON), "-m", "rasa"]
    train = [*command, "train", "--domain", "domain"]
    trained = subprocess.run(train, cwd=bot, env=ENVIRONMENT, capture_output=True, text=True)
    assert trained.returncode == 0, trained.stdout + trained.stderr
    with action_server(bot) as actions:
        endpoints = bot / "endpoints.yml"
        endpoints.write_text(endpoints.read_text().replace("http://127.0.0.1:5055", actions))
        with serve([*command, "run", "-i", "127.0.0.1", "--enable-api"], bot, "/status") as url:
            yield url


class Customer:
    def __init__(self, url):
        self.url, self.sender, self.seen = url, uuid.uuid4().hex, []

    def say(self, message):
        body = {"sender": self.sender, "message": message}
        self.seen = request(f"{self.url}/webhooks/rest/webhook", body)
        return [each["text"] for each in self.seen]

    def click(self, position):
        return self.say(self.seen[-1]["buttons"][position]["payload"])

    @property
    def titles(self):
        return [button["title"] for button in self.seen[-1]["buttons"]]

    @property
    def slots(self):
        slots = request(f"{self.url}/conversations/{self.sender}/tracker")["slots"]
        names = ("departure", "cabin", "extras", "confirmed", "drink", "snack", "requested_slot")
        return {name: slots[name] for name in names if slots[name] is not None}


@pytest.fixture
def customer(rasa):
    return Customer(rasa)


@pytest.mark.parametrize(
    ("language", "replies", "booked"),
    [
        (
            "en",
            ["The evening, please", "Business class, please", "A meal and insurance", "Yes please"],
            "Your flight is booked: evening flight, business class, meal, insurance.",
        ),
        (
            "zh",
            ["晚上吧", "我要商务舱", "餐食和保险", "可以，就订这个吧。"],
            "已经帮您预订该航班机票：晚上出发，商务舱，餐食，保险。",
        ),
    ],
    ids=["en", "zh"],
)
def test_direct_answers_book_the_flight(customer, language, replies, booked):
    customer.say(START[language])
    for reply in replies:
        messages = customer.say(reply)
    assert messages[0].startswith(booked)
    assert customer.slots == {}


@pytest.mark.parametrize(
    ("language", "rejection", "narrowed", "position"),
    [
        (
            "en",
            "I can't get up in time in the morning.",
            "All right. Which should it be: afternoon or evening?",
            "The second one",
        ),
        ("zh", "早上起不来", "好的。那您选下午还是晚上？", "第二个"),
    ],
    ids=["en", "zh"],
)
def test_a_rejection_gets_one_narrowed_question_that_positions_refer_to(
    customer, language, rejection, narrowed, position
):
    customer.say(START[language])
    assert customer.say(rejection) == [narrowed]
    assert customer.titles == TIMES[language][1:]
    customer.say(position)
    assert customer.slots == {"departure": "evening", "requested_slot": "cabin"}


@pytest.mark.parametrize(("language", "reply"), [("en", "They are all fine."), ("zh", "都行。")])
def test_any_cabin_is_economy(customer, language, reply):
    customer.say(START[language])
    customer.click(0)
    customer.say(reply)
    assert customer.slots.get("cabin") == "economy"


@pytest.mark.parametrize(
    ("language", "confirmation", "last_words"),
    [
        ("en", 0, "Your flight is booked: afternoon flight, first class. Now on to payment!"),
        ("zh", 0, "已经帮您预订该航班机票：下午出发，头等舱。将跳转至付款页面！"),
        ("en", 1, "Nothing has been booked."),
    ],
    ids=["en", "zh", "declined"],
)
def test_clicks_alone_finish_the_form(customer, language, confirmation, last_words):
    customer.say(START[language])
    for position in (1, 2, 3):
        customer.click(position)
    assert customer.slots["extras"] == []
    assert customer.click(confirmation) == [last_words]


@pytest.mark.parametrize(
    ("language", "reply", "sorry"),
    [
        ("en", "What's the weather like today?", "Sorry, I didn't catch that."),
        ("zh", "今天天气怎么样？", "抱歉，我没听明白。"),
        ("en", "morning " * 1000, "Sorry, I didn't catch that."),
        ("zh", "", "抱歉，我没听明白。"),
    ],
    ids=["off topic en", "off topic zh", "over-long", "no text"],
)
def test_a_reply_that_is_no_answer_asks_again(customer, language, reply, sorry):
    customer.say(START[language])
    (message,) = customer.say(reply)
    assert message.startswith(sorry)
    assert customer.titles == TIMES[language]
    assert customer.slots == {"requested_slot": "departure"}
    customer.click(0)
    assert customer.slots == {"departure": "morning", "requested_slot": "cabin"}


@pytest.mark.parametrize("follow_ups", [0, 1])
@pytest.mark.parametrize(
    ("language", "cancel", "last_words"),
    [("en", "cancel", "Nothing has been booked."), ("zh", "帮我取消吧", "本次没有预订。")],
    ids=["en", "zh"],
)
def test_cancel_ends_the_form_and_the_next_starts_afresh(
    customer, language, cancel, last_words, follow_ups
):
    first_question = customer.say(START[language])
    customer.click(0)
    for _ in range(follow_ups):
        customer.say("")
    assert customer.say(cancel) == [last_words]
    assert customer.slots == {}
    assert customer.say(START[language]) == first_question


def test_the_bot_gives_up_when_the_attempts_are_used(customer):
    customer.say(START["en"])
    *_, (sorry, last_words) = [customer.say("") for _ in range(3)]
    assert "service desk" in sorry
    assert last_words == "Nothing has been booked."


def test_the_question_stands_after_a_fallback(customer):
    customer.say(START["en"])
    assert customer.say("/affirm")[0].startswith("I can book a flight.")
    customer.say("evening")
    assert customer.slots == {"departure": "evening", "requested_slot": "cabin"}


def test_outside_a_form_a_slot_is_filled_only_after_its_question(customer):
    customer.say("/SetSlots(drink=tea)")
    assert customer.slots == {}
    customer.say("/order_drink")
    assert customer.say("")[0].endswith("Which should it be: tea, coffee or juice?")
    customer.say("/SetSlots(drink=coffee)")
    assert customer.slots == {"drink": "coffee"}


def test_outside_a_form_free_text_fills_a_slot(customer):
    customer.say("/order_drink")
    customer.say("Coffee, please")
    assert customer.slots == {"drink": "coffee"}


def test_a_custom_mapping_fills_its_slot_but_rasa_drops_its_follow_up(customer):
    customer.say("/order_snack")
    (message,) = customer.say("")
    assert message.startswith("I can book a flight.")
    customer.say("/order_snack")
    customer.click(1)
    assert customer.slots == {"snack": "fruit"}


@pytest.mark.parametrize(
    ("language", "answers"),
    [
        ("en", {"How much is business class?": "$520", "How much luggage can I bring?": "23 kg"}),
        ("zh", {"商务舱多少钱？": "3680元", "能带多少行李？": "23公斤"}),
    ],
    ids=["en", "zh"],
)
def test_price_and_baggage_questions_are_answered_in_mid_form(customer, language, answers):
    customer.say(START[language])
    [asked] = customer.click(0)
    for question in [*answers] * 2:  # more than the slot has attempts
        answer, again = customer.say(question)
        assert answers[question] in answer
        assert again == asked
        assert customer.slots == {"departure": "morning", "requested_slot": "cabin"}
    customer.click(1)
    assert customer.slots["cabin"] == "business"
