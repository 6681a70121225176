"""`ChoiceValidationAction`, with Rasa's slot mappings and with CALM's controlled slots."""

import inspect

import pytest

pytest.importorskip("rasa_sdk", reason="needs the rasa extra")

from rasa_sdk import Tracker
from rasa_sdk.events import ActiveLoop, SlotSet, UserUtteranceReverted

from reverseqa_sdk import ConfirmSlot
from tests.rasa.bots import DRINK, OUTSIDE, PROMPTS, SLOTS, Outside, conversation, domain

ASK_DRINK = {"text": DRINK, "utter_action": "utter_ask_drink"}
CONTROLLED = [{"type": "controlled", "run_action_every_turn": "action_fill"}]


def after(inferer, *messages, mappings=None, **members):
    """A conversation in which the bot has just sent `messages`."""
    slots = mappings and {"drink": {**SLOTS["drink"], "mappings": mappings}}
    chat = conversation(Outside, inferer, domain(slots=slots), **members)
    chat.hear("hello")
    for message in messages:
        chat.utter(**message)
    return chat


def say(chat, text, intent="nlu_fallback", action=OUTSIDE, **extracted):
    chat.hear(text, intent)
    events, messages = chat.call(action, [SlotSet(*each) for each in extracted.items()])
    assert {event["event"] for event in events} <= {"slot"}, "Rasa discards other events"
    chat.record(events, messages)


@pytest.mark.parametrize(
    ("messages", "reply", "slots"),
    [
        ([ASK_DRINK], "010", {"drink": "coffee"}),
        ([ASK_DRINK, {"text": "Take your time."}], "010", {"drink": "coffee"}),
        ([PROMPTS["drink"]], "/SetSlots(drink=tea)", {"drink": "tea"}),
        ([PROMPTS["extras"]], "110", {"extras": ["milk", "sugar"]}),
        ([{"text": "Shall I order?"}], "0", {"confirmed": False}),
    ],
)
def test_the_slot_that_was_asked_for_is_filled(scripted, messages, reply, slots):
    chat = after(scripted, *messages, slots=[ConfirmSlot("confirmed", "Shall I order?")])
    say(chat, reply)
    assert chat.slots == slots


@pytest.mark.parametrize(
    "messages",
    [
        [],
        [{"text": "Hello."}],
        [ASK_DRINK, {"text": "And what is your name?"}],
        [{**PROMPTS["confirmed"], "text": "Do you like jazz?"}],
    ],
)
def test_a_message_that_answers_no_slots_question_changes_nothing(scripted, messages):
    chat = after(scripted, *messages)
    say(chat, "1")
    assert (chat.slots, chat.messages, scripted.calls) == ({}, [], [])


def test_a_question_is_answered_once(scripted):
    chat = after(scripted, ASK_DRINK)
    say(chat, "010")
    say(chat, "100")
    assert chat.slots == {"drink": "coffee"}


def test_a_follow_up_stands_even_if_the_fallback_reverts_its_turn(scripted):
    chat = after(scripted, ASK_DRINK)
    say(chat, "022", drink="tea")
    assert chat.texts == ["All right. Which should it be: coffee or juice?"]
    assert chat.slots == {}
    chat.utter("Could you rephrase that?", utter_action="utter_default")
    chat.events.append(UserUtteranceReverted())
    say(chat, "10")
    assert chat.slots == {"drink": "coffee"}


def test_follow_ups_stop_when_the_attempts_are_used(scripted):
    chat, counts = after(scripted, ASK_DRINK), []
    for reply in (None, "010 " * 1000, "hmm", "hmm"):
        say(chat, reply)
        counts.append(len(chat.messages))
    assert counts == [1, 1, 0, 0]


@pytest.mark.parametrize(
    ("event", "intent"),
    [
        (ActiveLoop(None), "cancel"),
        (ActiveLoop("a_form"), "inform"),
        ({"event": "restart"}, "inform"),
        ({"event": "session_started"}, "inform"),
    ],
)
def test_cancel_a_form_or_a_new_session_ends_the_question(scripted, event, intent):
    chat = after(scripted, ASK_DRINK)
    chat.events.append(event)
    say(chat, "010", intent)
    assert (chat.slots, chat.messages) == ({}, [])


@pytest.mark.parametrize(
    ("mappings", "name", "slots"),
    [
        ([{"type": "custom", "action": "action_fill"}], "action_fill", {"drink": "coffee"}),
        (CONTROLLED, "action_fill", {"drink": "coffee"}),
        ([{"type": "custom", "action": "action_fill"}], OUTSIDE, {}),
        ([{"type": "custom"}], "action_fill", {}),
    ],
)
def test_a_mapping_that_names_an_action_is_served_by_that_one(scripted, mappings, name, slots):
    chat = after(scripted, ASK_DRINK, mappings=mappings, name=lambda self: name)
    say(chat, "010", action=name)
    assert chat.slots == slots


@pytest.mark.skipif(
    "stack" not in inspect.signature(Tracker).parameters, reason="this rasa-sdk predates CALM"
)
@pytest.mark.parametrize(
    ("collect", "reply", "slots"),
    [("drink", "010", {"drink": "coffee"}), ("drink", "022", {}), ("name", "010", {})],
)
def test_in_a_flow_the_collect_step_names_the_slot_and_asks_again(scripted, collect, reply, slots):
    chat = after(scripted, {"text": DRINK}, mappings=CONTROLLED, name=lambda self: "action_fill")
    chat.stack = [{"type": "flow"}, {"type": "pattern_collect_information", "collect": collect}]
    say(chat, reply, action="action_fill")
    assert (chat.slots, chat.messages) == (slots, [])
