"""`ChoiceFormValidationAction`. Replies are digits for the scripted inferer, one per option."""

import pytest

pytest.importorskip("rasa_sdk", reason="needs the rasa extra")

from rasa_sdk.events import ActiveLoop, SlotSet, UserUtteranceReverted

from reverseqa_sdk import ChoiceSlot, Option, load_slots
from tests.rasa.bots import DRINK, PROMPTS, Form, conversation, domain, form
from tests.rasa.conversation import FORM, buttons

DRINKS = ("tea", "coffee", "juice")
NOTHING = ([], [])


def test_replies_fill_categorical_list_and_bool_slots(scripted):
    chat = form(scripted, domain())
    for reply in ("010", "101", "1"):
        chat.say(reply)
    assert chat.slots == {"drink": "coffee", "extras": ["milk", "ice"], "confirmed": True}


def test_only_the_requested_slot_is_read(scripted):
    chat = form(scripted, domain())
    chat.say("010")
    assert chat.slots == {"drink": "coffee", "requested_slot": "extras"}
    assert scripted.calls == [(DRINK, DRINKS, "010")]


@pytest.mark.parametrize("left_over", [None, "drink"])
def test_the_message_that_starts_the_form_is_no_answer(scripted, left_over):
    chat = conversation(Form, scripted, domain())
    chat.hear("hello")
    chat.events.append(SlotSet("requested_slot", left_over))
    chat.act("utter_greet")
    chat.utter("Hello!")
    chat.hear("010", "order")
    chat.events.append(ActiveLoop(FORM))
    assert chat.validate() == NOTHING


@pytest.mark.parametrize(
    ("intent", "settings", "members"),
    [
        ("cancel", {}, {}),
        ("faq", {"ignored_intents": ["faq"]}, {}),
        ("faq", {"ignored_intents": "faq"}, {}),
        ("faq", {}, {"ignored_intents": ["faq"]}),
    ],
)
def test_cancel_and_ignored_intents_reject_the_form(scripted, intent, settings, members):
    chat = form(scripted, domain(**settings), **members)
    chat.say("010", intent)
    assert chat.rejected
    assert "drink" not in chat.slots


@pytest.mark.parametrize("reply", ["off topic", "010 unsure", "", None, "010 " * 1000])
def test_an_unclear_textless_or_over_long_message_asks_again(scripted, reply):
    chat = form(scripted, domain())
    chat.say(reply)
    assert chat.texts == ["Sorry, I didn't catch that. Which should it be: tea, coffee or juice?"]
    assert chat.slots == {"requested_slot": "drink"}


def test_a_second_run_on_a_message_takes_the_question_from_before_it(scripted):
    chat = form(scripted, domain())
    chat.hear("010")
    chat.act("utter_help")
    chat.utter("Need help?", buttons("drink", "juice", "tea"))
    events, _ = chat.validate()
    assert events == [SlotSet("drink", "coffee")]
    assert scripted.calls == [(DRINK, DRINKS, "010")]


def test_a_second_run_on_a_message_does_not_answer_the_next_question_with_it(scripted):
    chat = form(scripted, domain())
    chat.say("010")
    assert chat.validate() == NOTHING


def test_a_narrowed_question_stands_after_a_reverted_fallback(scripted):
    chat = form(scripted, domain())
    chat.say("022")
    chat.say("/greet", "greet")
    chat.act("action_default_fallback")
    chat.utter("Could you rephrase that?")
    chat.events.append(UserUtteranceReverted())
    chat.act("action_listen")
    chat.say("01")
    assert chat.slots["drink"] == "juice"


def test_a_yes_to_another_question_does_not_confirm(scripted):
    chat = form(scripted, domain("confirmed"))
    chat.say("wait", "stop")
    chat.act("utter_ask_continue")
    chat.utter("Do you want to go on?")
    chat.act("action_listen")
    chat.hear("1")
    assert chat.validate() == NOTHING


def test_a_reminder_is_no_answer(scripted):
    chat = form(scripted, domain())
    chat.hear("EXTERNAL: remind", "remind", metadata={"is_external": True})
    assert chat.validate() == NOTHING


def test_no_and_an_empty_list_are_values(scripted):
    chat = form(scripted, domain("extras", "confirmed"), slots={"extras": {"min_values": 0}})
    chat.say("000")
    chat.say("0")
    assert chat.slots == {"extras": [], "confirmed": False}


def test_a_button_for_the_empty_list_is_no_option_and_allows_none(scripted):
    prompt = {"text": "Extras?", "buttons": buttons("extras", "milk", "ice", [])}
    chat = form(scripted, domain("extras", prompts={"extras": prompt}))
    chat.say("00")
    assert chat.slots == {"extras": []}


@pytest.mark.parametrize(
    ("slot", "value"),
    [("drink", "wine"), ("drink", ["tea", "juice"]), ("extras", []), ("confirmed", "maybe")],
)
def test_a_payload_with_a_value_that_is_not_allowed_asks_again(scripted, slot, value):
    chat = form(scripted, domain(slot))
    chat.say(buttons(slot, value)[0]["payload"], "inform")
    assert chat.slots == {"requested_slot": slot}
    assert chat.texts[0].startswith("Sorry")


@pytest.mark.parametrize(
    ("slot", "message", "intent", "value"),
    [
        ("drink", '/inform{"drink": "tea"}', "inform", "tea"),
        ("drink", '/inform@0.9{"drink":"Tea"}', "inform", "tea"),
        ("drink", "/SetSlots(size=big, drink=juice)", "nlu_fallback", "juice"),
        ("drink", "Coffee", "nlu_fallback", "coffee"),
        ("extras", '/inform{"extras": "ice"}', "inform", ["ice"]),
        ("extras", '/inform{"extras": ["milk", "ice"]}', "inform", ["milk", "ice"]),
        ("confirmed", "/affirm", "affirm", True),
        ("confirmed", "/deny", "deny", False),
        ("confirmed", "/SetSlots(confirmed=False)", "nlu_fallback", False),
    ],
)
def test_a_click_fills_the_slot_without_the_model(scripted, slot, message, intent, value):
    chat = form(scripted, domain(slot))
    chat.say(message, intent)
    assert chat.slots == {slot: value}
    assert scripted.calls == []


@pytest.mark.parametrize(
    ("mappings", "payloads"),
    [
        ([], ['/inform{"drink": "tea"}', '/inform{"drink": "juice"}']),
        ([], ["/SetSlots(drink=tea)", "/SetSlots(drink=juice)"]),
        ([], ["Tea", "Juice"]),
        (
            [{"type": "from_entity", "entity": "item"}],
            ['/inform{"item": "tea"}', '/inform{"item": "juice"}'],
        ),
        (
            [{"type": "from_intent", "intent": each, "value": each} for each in ("tea", "juice")],
            ["/tea", "/juice"],
        ),
    ],
)
def test_titles_are_the_options_and_payloads_give_the_values(scripted, mappings, payloads):
    shown = [
        {"title": title, "payload": payload}
        for title, payload in zip(("茶", "果汁", "取消"), [*payloads, "/cancel"], strict=True)
    ]
    slots = {"drink": {"type": "categorical", "values": DRINKS, "mappings": mappings}}
    chat = form(
        scripted, domain(slots=slots, prompts={"drink": {"text": "喝？", "buttons": shown}})
    )
    chat.say("01")
    assert scripted.calls == [("喝？", ("茶", "果汁"), "01")]
    assert chat.slots["drink"] == "juice"


@pytest.mark.parametrize(
    ("message", "intent"), [("/help", "help"), ('/inform{"extras": "ice"}', "inform")]
)
def test_a_click_that_is_not_for_the_slot_is_left_to_the_rules(scripted, message, intent):
    chat = form(scripted, domain())
    chat.say(message, intent)
    assert chat.rejected


@pytest.mark.parametrize("reply", ["/shrug 010", "{drink} 010", '010 "/inform{"'])
def test_slashes_and_braces_in_a_reply_are_text(scripted, reply):
    chat = form(scripted, domain())
    chat.say(reply)
    assert chat.slots["drink"] == "coffee"


def test_without_buttons_the_options_are_the_categorical_values(scripted):
    slots = {"drink": {"type": "categorical", "values": ["green_tea", "Coffee", "__other__"]}}
    chat = form(scripted, domain(slots=slots, prompts={"drink": {"text": DRINK}}))
    chat.say("10")
    assert scripted.calls == [(DRINK, ("green tea", "Coffee"), "10")]
    assert chat.slots["drink"] == "green_tea"


def test_the_question_is_the_message_with_the_buttons(scripted):
    shown = {"text": DRINK, "buttons": buttons("drink", "juice", "tea")}
    chat = form(scripted, domain(prompts={"drink": [{"text": "Hi"}, shown, {"text": "Ready?"}]}))
    chat.say("10")
    assert scripted.calls == [(DRINK, ("juice", "tea"), "10")]


DECLARED = {"question": "Which?", "options": [{"text": "Java", "value": "coffee"}, "tea"]}


@pytest.mark.parametrize(
    "members",
    [
        {"slots": [ChoiceSlot("drink", "Which?", [Option("Java", "coffee"), "tea"])]},
        {"slots": load_slots({"drink": DECLARED})},
        {"slots": {"drink": DECLARED}},
        {"declared_slots": lambda self, tracker: {"drink": DECLARED}},
    ],
)
def test_a_declared_slot_overrides_the_prompt(scripted, members):
    chat = form(scripted, domain(), **members)
    chat.say("22")
    assert chat.titles == ["coffee", "tea"]
    chat.say("10")
    assert scripted.calls[-1] == ("Which?", ("Java", "tea"), "10")
    assert chat.slots["drink"] == "coffee"


def test_a_follow_up_replaces_the_question_and_positions_refer_to_it(scripted):
    shown = [*PROMPTS["drink"]["buttons"], {"title": "Cancel", "payload": "/cancel"}]
    chat = form(scripted, domain(prompts={"drink": {"text": DRINK, "buttons": shown}}))
    chat.say("022")
    assert chat.texts == ["All right. Which should it be: coffee or juice?"]
    assert chat.titles == ["coffee", "juice", "Cancel"]
    chat.say("10")
    assert chat.slots["drink"] == "coffee"


def test_a_button_of_the_first_question_still_works_after_a_follow_up(scripted):
    chat = form(scripted, domain())
    chat.say("022")
    chat.say('/inform{"drink": "tea"}', "inform")
    assert chat.slots["drink"] == "tea"


def test_a_form_that_asks_afresh_forgets_the_narrowing(scripted):
    chat = form(scripted, domain())
    chat.say("022")
    chat.say("/faq", "faq")
    chat.act("utter_faq", FORM)
    chat.ask_next()
    chat.say("100")
    assert chat.slots["drink"] == "tea"


def test_used_up_attempts_start_the_question_afresh(scripted):
    chat = form(scripted, domain(), slots={"drink": {"max_attempts": 2}})
    chat.say("022")
    chat.say("hmm")
    assert chat.texts == [DRINK]
    assert chat.slots == {"requested_slot": "drink"}


def test_used_up_attempts_can_hand_over(scripted):
    async def hand_over(self, outcome, dispatcher, tracker, domain):
        dispatcher.utter_message(f"Handing over at {outcome.slot}.")
        return [SlotSet("requested_slot", None)]

    chat = form(scripted, domain(), on_exhausted=hand_over)
    for _ in range(3):
        chat.say("hmm")
    assert chat.texts == ["Handing over at drink."]


@pytest.mark.parametrize(("reply", "drink"), [("022", None), ("010", "coffee")])
def test_the_reading_overrules_an_entity_but_keeps_other_slots(scripted, reply, drink):
    chat = form(scripted, domain())
    chat.say(reply, drink="tea", extras=["ice"])
    assert chat.slots.get("drink") == drink
    assert chat.slots["extras"] == ["ice"]


def test_an_entity_outside_the_categorical_values_does_not_fill_the_slot(scripted):
    chat = form(scripted, domain())
    chat.say("some wine", drink="wine")
    assert chat.slots == {"requested_slot": "drink"}


@pytest.mark.parametrize("shown", [None, buttons("city", "Paris", "Rome")])
def test_a_text_slot_keeps_what_its_own_mapping_found(scripted, shown):
    prompts = {"city": {"text": "Where to?", "buttons": shown}}
    chat = form(scripted, domain("city", slots={"city": {"type": "text"}}, prompts=prompts))
    chat.say("to Oslo", city="Oslo")
    assert chat.slots == {"city": "Oslo"}


def test_a_validate_method_gets_filled_values_only(scripted):
    def validate_drink(self, value, dispatcher, tracker, domain):
        return {"drink": value.upper()}

    chat = form(scripted, domain(), validate_drink=validate_drink)
    chat.say("022", drink="tea")
    assert "drink" not in chat.slots
    chat.say("01")
    assert chat.slots["drink"] == "JUICE"


def test_a_slot_with_an_extract_method_is_left_to_it(scripted):
    chat = form(scripted, domain(), extract_drink=lambda self, *_: {"drink": "water"})
    chat.say("010")
    assert chat.slots["drink"] == "water"
    assert scripted.calls == []


def test_no_follow_up_once_a_dynamic_form_drops_the_slot(scripted):
    async def required_slots(self, domain_slots, dispatcher, tracker, domain):
        return ["confirmed"]

    chat = form(scripted, domain(), required_slots=required_slots)
    chat.say("022")
    assert chat.texts == ["Order it?"]
