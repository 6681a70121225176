"""Slots and conversations that have knowledge."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import attrs
import pytest

from reverseqa_fsm import Conversation, TransitionsBinding
from reverseqa_sdk import ChoiceSlot, ConfirmSlot, InvalidInputError, Status, load_slots
from reverseqa_sdk.knowledge import Answer, Entry, Fact, FactBase, Faq

CABINS = ["economy class", "business class", "first class"]
KNOWLEDGE = [
    FactBase(map(Fact, CABINS, ["price"] * 3, ["$1", "$2", "$3"])),
    Faq([Entry("How much baggage can I bring?", "23 kg."), Entry("Can I pay by card?", "Yes.")]),
]
CABIN = ChoiceSlot("cabin", "Which cabin would you like?", CABINS, knowledge=KNOWLEDGE)
BAGGAGE = "How much baggage can I bring?"


class Oracle:
    """Answers anything, so that a test decides what the slot makes of that."""

    def answer(self, text, options):
        return Answer("So it is.", (), 1.0)


def brief(outcome):
    return outcome.status.value, outcome.value, outcome.side_answer and outcome.side_answer.text


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("how much is business?", ("side_question", None, "For business class, price: $2.")),
        ("business class price", ("side_question", None, "For business class, price: $2.")),
        ("first class, how much is it?", ("side_question", None, "For first class, price: $3.")),
        (BAGGAGE, ("side_question", None, "23 kg.")),
        (f"Business class please. {BAGGAGE}", ("filled", "business class", "23 kg.")),
        (f"Not first class. {BAGGAGE}", ("narrowed", None, "23 kg.")),
        ("can I have business class?", ("filled", "business class", None)),
        ("how much is parking?", ("unclear", None, None)),
    ],
)
def test_the_bundled_model_and_the_knowledge_read_a_message(inferer, reply, expected):
    assert brief(CABIN.resolve(inferer, reply)) == expected


@pytest.mark.parametrize(
    ("settings", "reply", "status", "answered"),
    [
        ({}, "010 business class", "filled", False),
        ({}, "can I have business class 010 ?", "filled", True),
        ({}, "can I skip economy class 022 ?", "narrowed", True),
        ({}, "010 business class . why?", "filled", True),
        ({}, "010 business class unsure . why?", "side_question", True),
        ({}, "010 business class . unsure why?", "side_question", True),
        # The inferer takes each of these for a choice.
        ({}, "what is business class 010 ?", "side_question", True),
        ({}, "is business class nice 010 ?", "side_question", True),
        ({}, "can I bring a dog 010 ?", "side_question", True),
        ({}, "010 ok . why?", "side_question", True),
        ({}, "is there wifi 000 ?", "side_question", True),
        ({"multiple": True, "min_values": 0}, "can I get a refund 000 ?", "side_question", True),
    ],
)
def test_only_a_pick_fills_when_a_question_is_answered(scripted, settings, reply, status, answered):
    outcome = attrs.evolve(CABIN, knowledge=Oracle(), **settings).resolve(scripted, reply)
    assert (outcome.status.value, bool(outcome.side_answer)) == (status, answered)


@pytest.mark.parametrize(
    ("question", "entry", "reply", "status"),
    [
        ("Card or cash?", "Can I pay by card?", "can I pay by card 10 ?", "filled"),
        ("How will you pay?", "How can I pay?", "can I pay by card 10 ?", "filled"),
        ("How will you pay?", "Can I get a refund?", "can I refund by card 10 ?", "side_question"),
    ],
)
def test_a_request_picks_only_if_it_is_for_the_option(scripted, question, entry, reply, status):
    faq = Faq([Entry(entry, "Yes.")], threshold=0)
    outcome = ChoiceSlot("pay", question, ["card", "cash"], knowledge=faq).resolve(scripted, reply)
    assert (outcome.status.value, outcome.side_answer.text) == (status, "Yes.")


def test_an_option_that_reads_like_a_question_is_still_picked(inferer):
    slot = ChoiceSlot("topic", "What is it about?", [BAGGAGE, "Other"], knowledge=KNOWLEDGE)
    assert brief(slot.resolve(inferer, BAGGAGE)) == ("filled", BAGGAGE, None)


@pytest.mark.parametrize("reply", ["1 . is there wifi?", "can I get a refund 1 ?", "why 0 ?"])
def test_a_confirmation_with_a_question_is_asked_again(scripted, reply):
    outcome = ConfirmSlot("ok", "Book it?", knowledge=Oracle()).resolve(scripted, reply)
    assert (*brief(outcome), outcome.follow_up) == ("side_question", None, "So it is.", "Book it?")


def test_endless_side_questions_change_nothing(scripted):
    narrowed = CABIN.resolve(scripted, "022", CABIN.resolve(scripted, "hm").state)
    state = narrowed.state
    for _ in range(50):
        outcome = CABIN.resolve(scripted, "how much?", json.loads(json.dumps(state)))
        state = outcome.state
        assert (state, outcome.exhausted) == (narrowed.state, False)
    assert outcome.follow_up == narrowed.follow_up
    assert [fact.subject for fact in outcome.side_answer.sources] == CABINS[1:]
    assert CABIN.resolve(scripted, "10", state).value == "business class"
    assert CABIN.resolve(scripted, "hm", state).exhausted


def test_a_state_with_an_option_that_is_gone_gets_the_first_question(scripted):
    state = {"version": 1, "slot": "cabin", "attempts": 1, "options": ["suite", "first class"]}
    outcome = pickle.loads(pickle.dumps(CABIN)).resolve(scripted, BAGGAGE, state)
    assert (outcome.status, outcome.follow_up) == (Status.SIDE_QUESTION, CABIN.question)
    assert outcome.state == {**state, "options": CABINS}


def test_declared_files_load_once_and_again_when_they_change(scripted, tmp_path):
    facts, faq = tmp_path / "facts.csv", tmp_path / "faq.csv"
    facts.write_text("subject,attribute,value\ntea,price,4.50\n")
    faq.write_text("question,answer\nIs it hot?,Yes.\n")
    knowledge = [{"facts": str(facts), "aliases": {"price": ["damage"]}}, {"faq": faq}]
    fields = {"question": "Tea?", "knowledge": knowledge}
    first, second = load_slots({"first": fields, "second": fields}).values()
    assert first.knowledge == second.knowledge
    assert "4.50" in first.resolve(scripted, "what's the damage for tea?").side_answer.text
    faq.write_text("question,answer\nIs it hot?,Not any more.\n")
    outcome = load_slots({"third": fields})["third"].resolve(scripted, "is it hot?")
    assert outcome.side_answer.text == "Not any more."


@pytest.mark.parametrize(
    "knowledge", ["faq.csv", Faq, {"faq": None}, {"faq": "a", "facts": "b"}, {"faq": "missing.csv"}]
)
def test_a_mistaken_declaration_names_its_slot(knowledge):
    with pytest.raises(InvalidInputError, match="Slot 'tea'"):
        load_slots({"tea": {"question": "Tea?", "knowledge": knowledge}})


def test_a_slot_without_knowledge_does_not_import_it():
    program = (
        "import sys; from reverseqa_sdk import ChoiceInferer, ConfirmSlot;"
        "ConfirmSlot('ok', 'Book it?').resolve(ChoiceInferer(), '?');"
        "print('reverseqa_sdk.knowledge' in sys.modules)"
    )
    root = Path(__file__).parents[2]
    assert subprocess.check_output([sys.executable, "-c", program], cwd=root).strip() == b"False"


def test_a_conversation_gives_its_knowledge_to_slots_without_any(scripted):
    chat = Conversation([CABIN, ConfirmSlot("ok", "Book it?")], scripted, knowledge=Oracle())
    for slot, answer in (("cabin", "23 kg."), ("ok", "So it is.")):
        question = chat.ask(slot)
        turn = chat.reply(BAGGAGE)
        assert (turn.event, turn.side_answer, turn.prompt) == ("side_question", answer, question)
        assert (chat.asking, chat.values) == (slot, {})


def test_a_machine_needs_no_transition_for_a_side_question(scripted):
    transitions = pytest.importorskip("transitions", reason="needs the fsm extra")
    machine = transitions.Machine(
        states=["cabin", "done"],
        transitions=[["filled", "cabin", "done"], ["exhausted", "cabin", "done"]],
        initial="cabin",
    )
    bot = TransitionsBinding(Conversation([CABIN], scripted), machine)
    narrowed = bot.reply("022").prompt
    turn = bot.reply(BAGGAGE)
    assert (turn.side_answer, turn.prompt, machine.state) == ("23 kg.", narrowed, "cabin")
    turn = bot.reply(f"01 first class . {BAGGAGE}")
    assert (turn.side_answer, turn.value, machine.state) == ("23 kg.", "first class", "done")
