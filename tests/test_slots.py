"""Replies such as "022 unsure" are read by the `scripted` inferer: see conftest.py."""

import asyncio
import json
import pickle
import threading

import attrs
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from reverseqa_sdk import (
    ChoiceSlot,
    ConfirmSlot,
    InvalidInputError,
    Label,
    Option,
    Status,
    load_slots,
)

TIMES = ["morning", "afternoon", "evening"]
EXTRAS = ["bag", "meal", "insurance"]
TIME = ChoiceSlot("time", "When would you like to leave?", TIMES)
EXTRA = ChoiceSlot("extras", "Any extras?", EXTRAS, multiple=True)
CONFIRM = ConfirmSlot("confirm", "Book it?")
TIME_ZH = ChoiceSlot("time", "请问您想什么时候出发？", ["早上", "下午", "晚上"])


def talk(slot, inferer, *replies):
    """The last outcome, with the state passed through JSON between turns."""
    state = None
    for reply in replies:
        outcome = slot.resolve(inferer, reply, state)
        state = json.loads(json.dumps(outcome.state))
    return outcome


def brief(outcome):
    """The status, with the value if filled and the options on offer if not."""
    shown = outcome.value if outcome.filled else list(map(str, outcome.options))
    return outcome.status.value, shown


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("010", ("filled", "afternoon")),
        ("010 fairly", ("filled", "afternoon")),
        ("011", ("several_fit", ["afternoon", "evening"])),
        ("111", ("several_fit", TIMES)),
        ("111 any", ("several_fit", TIMES)),
        ("022", ("narrowed", ["afternoon", "evening"])),
        ("000", ("declined", TIMES)),
        ("222", ("unclear", TIMES)),
        ("010 unsure", ("unclear", TIMES)),
        ("011 unsure", ("unclear", TIMES)),
        ("022 unsure", ("unclear", TIMES)),
        ("000 unsure", ("unclear", TIMES)),
    ],
)
def test_one_value_fills_only_from_one_confident_choice(scripted, reply, expected):
    assert brief(talk(TIME, scripted, reply)) == expected


@pytest.mark.parametrize(
    ("limits", "reply", "expected"),
    [
        ({}, "100", ("filled", ["bag"])),
        ({}, "101", ("filled", ["bag", "insurance"])),
        ({}, "111", ("filled", EXTRAS)),
        ({}, "111 any", ("several_fit", EXTRAS)),
        ({}, "110 any", ("several_fit", ["bag", "meal"])),
        ({}, "101 unsure", ("unclear", EXTRAS)),
        ({}, "220", ("narrowed", ["bag", "meal"])),
        ({}, "000", ("declined", EXTRAS)),
        ({"min_values": 0}, "000", ("filled", [])),
        ({"min_values": 0}, "000 unsure", ("unclear", EXTRAS)),
        ({"min_values": 0}, "222", ("unclear", EXTRAS)),
        ({"min_values": 0}, "111 any", ("several_fit", EXTRAS)),
        ({"min_values": 2}, "100", ("unclear", EXTRAS)),
        ({"min_values": 2}, "110", ("filled", ["bag", "meal"])),
        ({"min_values": 3}, "022", ("declined", EXTRAS)),
        ({"max_values": 2}, "110", ("filled", ["bag", "meal"])),
        ({"max_values": 2}, "111", ("several_fit", EXTRAS)),
        ({"max_values": 1}, "010", ("filled", ["meal"])),
    ],
)
def test_several_values_fill_within_their_limits(scripted, limits, reply, expected):
    assert brief(talk(attrs.evolve(EXTRA, **limits), scripted, reply)) == expected


@pytest.mark.parametrize(
    ("replies", "expected"),
    [
        (["010 no bag no insurance"], ("narrowed", ["meal"])),
        (["010 no bag and I am covered"], ("narrowed", ["meal"])),
        (["022", "10 I am covered"], ("narrowed", ["meal"])),
        (["022", "10 meal"], ("filled", ["meal"])),
        (["010 meal but no bag"], ("filled", ["meal"])),
        (["010 no bag no insurance", "1"], ("filled", ["meal"])),
        (["010 no bag no insurance", "0"], ("filled", [])),
    ],
)
def test_refusing_the_other_extras_does_not_order_the_last(scripted, replies, expected):
    assert brief(talk(attrs.evolve(EXTRA, min_values=0), scripted, *replies)) == expected


@pytest.mark.parametrize(
    ("slot", "replies", "expected"),
    [
        (TIME, ["111 any"], ("filled", "morning")),
        (TIME, ["011 any"], ("filled", "afternoon")),
        (TIME, ["022", "11 any"], ("filled", "afternoon")),
        (TIME, ["111"], ("several_fit", TIMES)),
        (TIME, ["111 any unsure"], ("unclear", TIMES)),
        (EXTRA, ["111 any"], ("filled", ["bag"])),
        (attrs.evolve(EXTRA, min_values=2), ["111 any"], ("filled", ["bag", "meal"])),
    ],
)
def test_the_first_is_taken_only_by_policy_when_any_will_do(scripted, slot, replies, expected):
    slot = attrs.evolve(slot, first_if_indifferent=True)
    assert brief(talk(slot, scripted, *replies)) == expected


def test_a_slot_fills_with_the_options_value(scripted):
    options = [Option("Economy", 0), Option("Business", "J")]
    outcome = talk(ChoiceSlot("cabin", "Cabin?", options), scripted, "10")
    assert (outcome.filled, outcome.slot, outcome.value) == (True, "cabin", 0)
    assert (outcome.options, outcome.follow_up, outcome.state) == ((options[0],), None, None)


def test_the_next_reply_is_read_against_the_follow_up_and_its_shorter_list(scripted):
    first = TIME.resolve(scripted, "022")
    assert TIME.resolve(scripted, "01", first.state).value == "evening"
    assert scripted.calls[-1] == (first.follow_up, ("afternoon", "evening"), "01")


@pytest.mark.parametrize(
    ("slot", "replies", "expected"),
    [
        (TIME, ["022", "hm"], ("unclear", ["afternoon", "evening"])),
        (TIME, ["022", None], ("unclear", ["afternoon", "evening"])),
        (TIME, ["022", "00"], ("declined", TIMES)),
        (TIME, ["101", "01"], ("filled", "evening")),
        (TIME, ["022", "100 morning after all"], ("filled", "morning")),
        (TIME, ["022", "022 not morning"], ("narrowed", ["afternoon", "evening"])),
        (TIME, ["022", "10 not morning, the first one"], ("filled", "afternoon")),
        (EXTRA, ["022", "110 bag and meal"], ("filled", ["bag", "meal"])),
        (EXTRA, ["022", "the first one and the bag too"], ("unclear", EXTRAS)),
        (EXTRA, ["010 no bag no insurance", "yes and the bag too"], ("unclear", EXTRAS)),
    ],
)
def test_a_ruled_out_option_comes_back_only_by_name(scripted, slot, replies, expected):
    assert brief(talk(slot, scripted, *replies)) == expected


def test_everything_except_one_leaves_out_what_was_ruled_out_before(scripted):
    slot = attrs.evolve(EXTRA, options=["bag", "wifi", "meal", "insurance"])
    outcome = talk(slot, scripted, "0022", "0111 everything except the bag")
    assert outcome.value == ["meal", "insurance"]


@pytest.mark.parametrize(
    ("options", "reply", "read_against"),
    [
        (["Option 1", "Option 2", "Option 3"], "Option 1.", 3),
        (["Option 1", "Option 2", "Option 3"], "option 1 please", None),
        (["First", "Business", "Economy"], "First", 3),
        (["afternoon", "morning", "evening"], "2.", 2),
        (["afternoon", "morning", "evening"], "2pm", 3),
        (["morning", "afternoon", "evening"], "9", 2),
        (["morning", "afternoon", "evening"], "morning after all, around 9", 3),
        (["First", "Business", "Economy"], "the first", None),
        (["First class", "Business class", "Economy class"], "the first", 2),
        (["First class", "Business class", "Economy class"], "first class then", 3),
    ],
)
def test_a_ruled_out_name_is_not_taken_for_a_position(scripted, options, reply, read_against):
    talk(attrs.evolve(TIME, options=options), scripted, "022", reply)
    assert next((len(asked) for _, asked, _ in scripted.calls[1:]), None) == read_against


def test_a_very_long_list_can_still_be_narrowed(scripted):
    slot = attrs.evolve(TIME, options=[f"{'long ' * 55}{number}x" for number in range(40)])
    talk(slot, scripted, "0" + "2" * 39, "hm")
    assert len(scripted.calls[-1][0]) <= 10_000


@pytest.mark.parametrize(
    ("strict", "reply", "value"),
    [
        (False, "1", True),
        (False, "1 fairly", True),
        (False, "0", False),
        (False, "2", None),
        (False, "1 unsure", None),
        (False, "0 unsure", None),
        (True, "1", True),
        (True, "1 fairly", None),
        (True, "0 fairly", False),
    ],
)
def test_a_confirmation_needs_a_clear_answer(scripted, strict, reply, value):
    outcome = talk(attrs.evolve(CONFIRM, strict=strict), scripted, reply)
    assert outcome.value is value
    assert outcome.status is (Status.UNCLEAR if value is None else Status.FILLED)


@pytest.mark.parametrize("slot", [TIME, EXTRA, CONFIRM], ids=lambda slot: slot.name)
class TestEverySlot:
    @pytest.mark.parametrize("reply", [None, "", "x" * 2_001], ids=["none", "empty", "long"])
    def test_an_unreadable_message_asks_again_without_inference(self, scripted, slot, reply):
        outcome = talk(slot, scripted, reply)
        assert (outcome.status, outcome.result, scripted.calls) == (Status.UNCLEAR, None, [])
        assert outcome.follow_up

    @pytest.mark.parametrize(("limit", "turns"), [({}, 3), ({"max_attempts": 1}, 1)])
    def test_attempts_run_out_at_the_limit(self, scripted, slot, limit, turns):
        slot = attrs.evolve(slot, **limit)
        exhausted = [talk(slot, scripted, *["hm"] * n).exhausted for n in range(1, turns + 2)]
        assert exhausted == [False] * (turns - 1) + [True, True]

    def test_a_reply_must_be_text(self, scripted, slot):
        with pytest.raises(InvalidInputError, match="must be a str"):
            slot.resolve(scripted, 1)

    def test_it_can_be_sent_to_a_worker(self, slot):
        assert pickle.loads(pickle.dumps(slot)) == slot


def test_narrowing_uses_an_attempt_and_the_last_attempt_can_fill(scripted):
    assert talk(TIME, scripted, "hm", "hm", "022").exhausted
    outcome = talk(TIME, scripted, "hm", "022", "10")
    assert (outcome.value, outcome.exhausted) == ("afternoon", False)


def test_aresolve_infers_off_the_event_loop(scripted):
    state = talk(TIME, scripted, "022").state
    threads, infer = [], scripted.infer
    scripted.infer = lambda *given: threads.append(threading.current_thread()) or infer(*given)
    assert asyncio.run(TIME.aresolve(scripted, "01", state)).value == "evening"
    assert threads[0] is not threading.current_thread()


def test_an_outcomes_repr_leaves_out_the_customers_words(scripted):
    assert "4111" not in repr(talk(TIME, scripted, "100 morning, card 4111"))


@pytest.mark.parametrize(
    ("slot", "reply", "follow_up"),
    [
        (TIME, "022", "All right. Which should it be: afternoon or evening?"),
        (TIME, "101", "I need just one. Which should it be: morning or evening?"),
        (
            TIME,
            "000",
            "I'm afraid that is all we have. Would one of these do: morning, afternoon or evening?",
        ),
        (EXTRA, "022", "Which ones should it be: meal or insurance?"),
        (
            EXTRA,
            "hm",
            "Sorry, I didn't catch that. Which ones should it be: bag, meal or insurance?",
        ),
        (EXTRA, "010 no bag", "Would you like meal?"),
        (
            attrs.evolve(EXTRA, max_values=2),
            "111",
            "You can have up to 2. Which ones should it be: bag, meal or insurance?",
        ),
        (
            attrs.evolve(EXTRA, min_values=2),
            "100",
            "I need at least 2. Which ones should it be: bag, meal or insurance?",
        ),
        (CONFIRM, "2", "Sorry, I need a clear yes or no. Book it?"),
        (TIME_ZH, "022", "好的。那您选下午还是晚上？"),
        (TIME_ZH, "嗯", "抱歉，我没听明白。请问您选早上、下午还是晚上？"),
        (attrs.evolve(TIME_ZH, multiple=True), "022", "请问您具体选哪几项：下午还是晚上？"),
        (ConfirmSlot("confirm", "确认预订吗？"), "2", "抱歉，请明确回答是或否。确认预订吗？"),
    ],
)
def test_the_follow_up_offers_the_remaining_options(scripted, slot, reply, follow_up):
    assert talk(slot, scripted, reply).follow_up == follow_up


DISHES = ["宫保鸡丁盖浇饭", "麻婆豆腐", "鱼香肉丝"]
PHONES = ["Apple iPhone Pro Max", "Pixel", "Galaxy"]


@pytest.mark.parametrize(
    ("question", "options", "chinese"),
    [
        ("Which dish?", DISHES, False),
        ("pick one: 宫保鸡丁盖浇饭, 麻婆豆腐 or 鱼香肉丝", DISHES, False),
        ("选Apple iPhone Pro Max、Pixel还是Galaxy", PHONES, True),
        ("", DISHES, True),
        ("", PHONES, False),
        ("Order 宫保鸡丁?", None, False),
        ("Apple Care 要吗?", None, True),
        ("买 Apple iPhone Pro Max 吗？", None, True),
    ],
)
def test_the_follow_up_is_in_the_questions_language(scripted, question, options, chinese):
    slot = ChoiceSlot("x", question, options) if options else ConfirmSlot("x", question)
    follow_up = talk(slot, scripted, "022" if options else "2").follow_up
    assert follow_up.startswith(("好的", "抱歉") if chinese else ("All right", "Sorry"))


@pytest.mark.parametrize(
    ("slot", "wording", "reply", "follow_up"),
    [
        (TIME, {"narrowed": "So, {options}?"}, "022", "So, afternoon or evening?"),
        (TIME, {"narrowed": "So?"}, "101", "I need just one."),
        (TIME_ZH, {"unclear": "再说一遍：{question}"}, "嗯", "再说一遍：请问您想什么时候出发？"),
        (EXTRA, {"narrowed": "{minimum} to {maximum}"}, "022", "1 to 3"),
        (EXTRA, {"which_ones": "Pick from {options}"}, "111 any", "Pick from bag, meal"),
        (EXTRA, {"unclear": "Pardon?"}, "hm", "Pardon?"),
        (CONFIRM, {"confirm": "Yes or no?"}, "2", "Yes or no?"),
    ],
)
def test_wording_can_be_replaced_one_occasion_at_a_time(scripted, slot, wording, reply, follow_up):
    assert talk(attrs.evolve(slot, wording=wording), scripted, reply).follow_up.startswith(
        follow_up
    )


def test_braces_and_backslashes_in_a_question_or_option_stay_text(scripted):
    wording = {"unclear": "{question} {options}"}
    slot = ChoiceSlot("x", "{options}?", ["{question}", r"a\1 {0}"], wording=wording)
    assert talk(slot, scripted, None).follow_up == r"{options}? {question} or a\1 {0}"


VERSION_1 = '{"version": 1, "slot": "time", "attempts": 2, "options": ["afternoon", "evening"]}'


def test_a_version_1_state_keeps_opening(scripted):
    assert TIME.resolve(scripted, "01", json.loads(VERSION_1)).value == "evening"
    assert TIME.resolve(scripted, "hm", json.loads(VERSION_1)).exhausted


def test_a_state_holds_only_the_attempts_and_the_options(scripted):
    assert talk(TIME, scripted, "my secret", "022").state == json.loads(VERSION_1)


def test_a_state_whose_numbers_became_floats_opens(scripted):
    assert TIME.resolve(scripted, "hm", json.loads(VERSION_1, parse_int=float)).exhausted


@pytest.mark.parametrize("state", [{}, {**json.loads(VERSION_1), "slot": "return_time"}])
def test_an_empty_state_or_another_slots_starts_afresh(scripted, state):
    assert TIME.resolve(scripted, "hm", state) == TIME.resolve(scripted, "hm")


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["evening", "noon", "afternoon"], ("filled", "afternoon")),
        (["morning", "evening"], ("unclear", ["morning", "evening"])),
    ],
)
def test_positions_are_not_misread_after_the_options_change(scripted, options, expected):
    slot = attrs.evolve(TIME, options=options)
    assert brief(slot.resolve(scripted, "10", json.loads(VERSION_1))) == expected


@pytest.mark.parametrize(
    ("state", "message"),
    [
        (VERSION_1, "earlier outcome's state"),
        ({"version": 1}, "earlier outcome's state"),
        ({**json.loads(VERSION_1), "attempts": "many"}, "earlier outcome's state"),
        ({**json.loads(VERSION_1), "attempts": -1}, "earlier outcome's state"),
        ({**json.loads(VERSION_1), "attempts": float("inf")}, "earlier outcome's state"),
        ({**json.loads(VERSION_1), "options": "evening"}, "earlier outcome's state"),
        ({"version": 2}, "Upgrade"),
    ],
)
def test_a_malformed_or_newer_state_is_refused(scripted, state, message):
    with pytest.raises(InvalidInputError, match=message):
        TIME.resolve(scripted, "hm", state)


def test_a_mapping_declares_the_same_slots_as_python():
    settings = {"multiple": True, "min_values": 0, "max_values": 1, "wording": {"unclear": "Eh?"}}
    options = ["bag", {"text": "meal", "value": 7, "aliases": ["food"]}]
    assert load_slots(
        {
            "extras": {"question": "Extras?", "options": options, **settings},
            "pay": {"question": "Pay?", "strict": True, "max_attempts": 2},
        }
    ) == {
        "extras": ChoiceSlot("extras", "Extras?", ["bag", Option("meal", 7, ["food"])], **settings),
        "pay": ConfirmSlot("pay", "Pay?", strict=True, max_attempts=2),
    }


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"question": None}, "question must be a str"),
        ({"options": []}, "ConfirmSlot"),
        ({"options": None}, "ConfirmSlot"),
        ({"options": "tea, coffee"}, "must be a list"),
        ({"options": [True, False]}, "str or an Option"),
        ({"options": ["tea", " "]}, "blank"),
        ({"options": ["tea", "TEA"]}, "duplicate"),
        ({"options": [{"title": "tea"}]}, "has text"),
        ({"strict": True}, "Unknown setting 'strict'"),
        ({"multiple": "no"}, "true or false"),
        ({"first_if_indifferent": 1}, "true or false"),
        ({"max_attempts": 0}, "from 1 up"),
        ({"max_attempts": True}, "whole number"),
        ({"min_values": 0}, "need multiple=True"),
        ({"max_values": 2}, "need multiple=True"),
        ({"multiple": True, "min_values": -1}, "from 0 up"),
        ({"multiple": True, "max_values": 0}, "from 1 up"),
        ({"multiple": True, "min_values": 3}, "more than"),
        ({"multiple": True, "min_values": 2, "max_values": 1}, "more than"),
        ({"wording": "Eh?"}, "must map occasions"),
        ({"wording": {"puzzled": "Eh?"}}, "Unknown wording 'puzzled'"),
        ({"wording": {"unclear": "{choices}?"}}, "with only"),
        ({"wording": {"unclear": None}}, "must be text"),
        ({"wording": {"unclear": " "}}, "blank"),
    ],
)
def test_a_mistaken_setting_names_the_slot_and_the_fault(fields, message):
    with pytest.raises(InvalidInputError, match=f"^Slot 'drink': .*{message}"):
        load_slots({"drink": {"question": "Drink?", "options": ["tea", "coffee"], **fields}})


@pytest.mark.parametrize(
    ("declarations", "message"),
    [
        ([{"question": "Pay?"}], "mapping from slot names"),
        ({"pay": "Pay?"}, "with a question"),
        ({"pay": {"strict": True}}, "with a question"),
        ({"": {"question": "Pay?"}}, "must be a name"),
        ({"drink": {"question": "Drink?", "choices": ["tea"]}}, "'choices'.*add options"),
    ],
)
def test_a_mistaken_declaration_says_what_is_expected(declarations, message):
    with pytest.raises(InvalidInputError, match=message):
        load_slots(declarations)


@pytest.mark.parametrize(
    ("slot", "replies", "expected"),
    [
        (TIME, ["evening please"], ("filled", "evening")),
        (TIME, ["not the morning", "the first one"], ("filled", "afternoon")),
        (TIME, ["what's the weather like?"], ("unclear", TIMES)),
        (TIME_ZH, ["不要早上", "第二个"], ("filled", "晚上")),
        (EXTRA, ["a bag and a meal"], ("filled", ["bag", "meal"])),
        (EXTRA, ["any is fine"], ("several_fit", EXTRAS)),
        (EXTRA, ["no bag", "the meal"], ("filled", ["meal"])),
        (CONFIRM, ["yes please"], ("filled", True)),
        (attrs.evolve(CONFIRM, strict=True), ["hmm", "Yes."], ("filled", True)),
        (CONFIRM, ["yes, but make it 3pm"], ("unclear", [])),
        (ConfirmSlot("confirm", "确认预订吗？"), ["可以，不过改成下午三点"], ("unclear", [])),
    ],
)
def test_the_real_model_settles_ordinary_replies(inferer, slot, replies, expected):
    assert brief(talk(slot, inferer, *replies)) == expected


# The scripted inferer keeps only a list of calls, so examples can share one.
seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=150,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)


@st.composite
def choice_slots(draw):
    options = ["red", "green", "blue", "white", "pink"][: draw(st.integers(1, 5))]
    limits = {}
    if draw(st.booleans()):
        least = draw(st.integers(0, len(options)))
        most = draw(st.none() | st.integers(max(least, 1), 5))
        limits = {"multiple": True, "min_values": least, "max_values": most}
    return ChoiceSlot("colour", "Colour?", options, max_attempts=draw(st.integers(1, 4)), **limits)


@seeded
@given(slot=choice_slots(), data=st.data())
def test_no_conversation_fills_wrongly_or_goes_on_for_ever(scripted, slot, data):
    offered, state = slot.options, None
    for attempt in range(1, slot.max_attempts + 1):
        alphabet = data.draw(st.sampled_from(["01", "02"]))
        digits = data.draw(st.text(alphabet, min_size=len(offered), max_size=len(offered)))
        manner = data.draw(st.sampled_from(["", "fairly", "unsure", "any"]))
        picked = [each.text for each, digit in zip(offered, digits, strict=True) if digit == "1"]
        outcome = slot.resolve(scripted, " ".join([digits, manner, *picked]), state)
        if outcome.filled:
            assert manner != "unsure"
            assert (outcome.value if slot.multiple else [outcome.value]) == picked
            assert slot.min_values <= len(picked) <= (slot.max_values or 5)
            assert not (manner == "any" and len(picked) > 1)
            assert Label.UNCERTAIN not in outcome.result.labels or not picked
            return
        assert outcome.value is None
        assert outcome.exhausted == (attempt == slot.max_attempts)
        assert outcome.options
        assert outcome.status is Status.DECLINED or set(outcome.options) <= set(offered)
        listed = [each for each in slot.options if each.text in outcome.follow_up]
        assert tuple(listed) == outcome.options
        offered, state = outcome.options, json.loads(json.dumps(outcome.state))


JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 3) | st.floats() | st.sampled_from([*TIMES, ""]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("text"), inner),
    max_leaves=4,
)


@seeded
@given(field=st.sampled_from(["version", "slot", "attempts", "options"]), value=JSON)
def test_a_damaged_state_asks_again_or_raises_the_sdks_error(scripted, field, value):
    try:
        outcome = TIME.resolve(scripted, "hm", {**json.loads(VERSION_1), field: value})
    except InvalidInputError:
        return
    assert outcome.status is Status.UNCLEAR
    assert set(outcome.options) <= set(TIME.options)


@seeded
@given(field=st.sampled_from(sorted(attrs.fields_dict(ChoiceSlot))), value=JSON)
def test_any_declaration_works_or_raises_the_sdks_error(scripted, field, value):
    try:
        slots = load_slots({"time": {"question": "When?", "options": TIMES, field: value}})
    except InvalidInputError:
        return
    assert slots["time"].resolve(scripted, "hm").follow_up
