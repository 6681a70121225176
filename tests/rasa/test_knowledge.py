"""Side questions through both actions, and in the example bot."""

import json
import pickle
import runpy
from pathlib import Path

import pytest

pytest.importorskip("rasa_sdk", reason="needs the rasa extra")

from reverseqa_sdk import InvalidInputError
from reverseqa_sdk.knowledge import Fact, FactBase
from tests.rasa.bots import DRINK, OUTSIDE, PROMPTS, Form, Outside, conversation, domain, form
from tests.rasa.conversation import buttons

PRICES = FactBase([Fact("tea", "price", "$2"), Fact("juice", "price", "$3")])
TEA = "For tea, price: $2."
EXAMPLE = Path(__file__).parents[2] / "examples" / "rasa_bot" / "actions.py"


def test_a_form_answers_and_asks_the_narrowed_question_again(scripted):
    chat = form(scripted, domain(), knowledge=PRICES)
    chat.say("022")
    narrowed = chat.texts
    for _ in range(4):
        chat.say("how much is tea?", drink="tea")  # as an entity extractor would find
        assert (chat.texts, chat.titles) == ([TEA, *narrowed], ["coffee", "juice"])
        assert chat.slots == {"requested_slot": "drink"}
    chat.say("01")
    assert chat.slots["drink"] == "juice"


def test_a_pick_with_a_question_is_answered_before_the_next_slot_is_asked(scripted):
    chat = form(scripted, domain(), knowledge=PRICES)
    chat.say("100 tea please. how much is it?")
    assert chat.texts == [TEA, "Any extras?"]
    chat.say("110")
    assert (chat.slots["drink"], chat.slots["extras"]) == ("tea", ["milk", "sugar"])


def test_a_slots_own_knowledge_comes_before_the_actions(scripted, tmp_path):
    path = tmp_path / "facts.jsonl"
    path.write_text(json.dumps({"subject": "tea", "attribute": "price", "value": "free"}))
    slots = {"drink": {"knowledge": {"facts": str(path)}}}
    chat = form(scripted, domain(), slots=slots, knowledge=PRICES)
    chat.say("how much is tea?")
    assert chat.texts == ["For tea, price: free.", DRINK]


def test_a_slot_outside_forms_answers_and_asks_again(scripted):
    chat = conversation(Outside, scripted, domain(), knowledge=PRICES)
    chat.hear("hello")
    chat.utter(**PROMPTS["drink"])
    for text, said in (("how much is tea?", [TEA, DRINK]), ("010", [])):
        chat.hear(text)
        chat.record(*chat.call(OUTSIDE))
        assert chat.texts == said
    assert chat.slots == {"drink": "coffee"}


@pytest.mark.parametrize(
    "members",
    [{"knowledge": "faq.csv"}, {"slots": {"drink": {"knowledge": {"faq": "missing.csv"}}}}],
)
def test_mistaken_knowledge_stops_the_start(scripted, members):
    with pytest.raises(InvalidInputError):
        type("Action", (Form,), {"inferer": scripted, **members})()


@pytest.mark.parametrize(
    ("cabins", "question", "answer"),
    [
        (["economy class", "business class"], "how much is business?", "$520"),
        (["economy class", "business class"], "how much luggage can I bring?", "23 kg"),
        (["经济舱", "商务舱"], "商务舱多少钱？", "3680元"),
        (["经济舱", "商务舱"], "能带多少行李？", "23公斤"),
    ],
)
def test_the_example_bots_knowledge_answers_in_mid_form(inferer, cabins, question, answer):
    knowledge = runpy.run_path(str(EXAMPLE))["ValidateBookingForm"].knowledge
    prompt = {"text": " / ".join(cabins) + "?", "buttons": buttons("cabin", *cabins)}
    bot = domain("cabin", slots={"cabin": {"type": "text"}}, prompts={"cabin": prompt})
    chat = form(inferer, bot, knowledge=pickle.loads(pickle.dumps(knowledge)))
    chat.say(question)
    assert answer in chat.texts[0]
    assert (chat.texts[1:], chat.titles) == ([prompt["text"]], cabins)
