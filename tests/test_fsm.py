import asyncio
import enum
import json
import os
import subprocess
import sys
import threading
from decimal import Decimal

import pytest

from reverseqa_fsm import Conversation, StateMachineBinding, TransitionsBinding
from reverseqa_sdk import ChoiceSlot, ConfirmSlot, InvalidInputError, Option, load_slots

CABINS = [Option("economy", "Y"), Option("business", "J"), Option("suite", "F")]
CABIN = ChoiceSlot("cabin", "Economy, business or a suite?", CABINS)
CONFIRM = ConfirmSlot("confirm", "Book it?")
SLOTS = [CABIN, CONFIRM]


def need(module):
    return pytest.importorskip(module, reason=f"{module} is missing: pip install '.[fsm]'")


@pytest.fixture
def chat(scripted):
    return Conversation(SLOTS, scripted)


@pytest.mark.parametrize(
    ("slot", "replies", "event", "values"),
    [
        ("cabin", ["010"], "filled", {"cabin": "J"}),
        ("cabin", ["110"], "several_fit", {}),
        ("cabin", ["022"], "narrowed", {}),
        ("cabin", ["000"], "declined", {}),
        ("cabin", ["010 unsure"], "unclear", {}),
        ("cabin", [None], "unclear", {}),
        ("cabin", ["hm", "hm", "022"], "exhausted", {}),
        ("confirm", ["1"], "confirmed", {"confirm": True}),
        ("confirm", ["0"], "denied", {"confirm": False}),
        ("confirm", ["2"], "unclear", {}),
    ],
)
def test_an_outcome_becomes_an_event_and_a_value(chat, slot, replies, event, values):
    chat.ask(slot)
    turn = [chat.reply(reply) for reply in replies][-1]
    assert (turn.event, turn.value, chat.values) == (event, values.get(slot), values)
    if values or event == "exhausted":
        assert (turn.prompt, chat.asking) == (None, None)
    else:
        assert (turn.prompt, chat.asking) == (turn.outcome.follow_up, slot)


def test_a_slots_own_event_name_beats_the_general_one(scripted):
    chat = Conversation(SLOTS, scripted, events={"unclear": "again", "confirm.unclear": "insist"})
    events = []
    for slot in ("cabin", "confirm"):
        chat.ask(slot)
        events.append(chat.reply("hm").event)
    assert events == ["again", "insist"]


def test_asking_again_forgets_the_value_and_the_narrowed_list(chat):
    chat.ask("cabin")
    chat.reply("010")
    assert chat.ask("cabin") == CABIN.question
    assert chat.values == {}
    chat.reply("022")
    chat.ask("cabin")
    assert chat.reply("100").value == "Y"


def test_each_turn_can_be_served_from_json_alone(scripted):
    state = "null"
    for step, text in [("ask", "confirm"), ("reply", "1"), ("ask", "cabin"), ("reply", "022")]:
        chat = Conversation(SLOTS, scripted, json.loads(state))
        getattr(chat, step)(text)
        state = json.dumps(chat.state)
    chat = Conversation(SLOTS, scripted, json.loads(state))
    chat.reply("10")
    assert chat.values == {"confirm": True, "cabin": "J"}


def test_a_version_1_state_keeps_opening(scripted):
    state = json.loads(
        '{"version": 1, "asking": "cabin", "values": {"day": "Monday"}, "progress":'
        ' {"version": 1, "slot": "cabin", "attempts": 1, "options": ["business", "suite"]}}'
    )
    chat = Conversation(SLOTS, scripted, state)
    chat.reply("01")
    assert chat.values == {"day": "Monday", "cabin": "F"}


def test_a_saved_state_is_not_changed_by_later_turns(chat, scripted):
    chat.ask("cabin")
    saved = chat.state
    chat.reply("100")
    Conversation(SLOTS, scripted, saved).reply("010")
    assert saved["values"] == {}


def test_loaded_slots_are_accepted(scripted):
    chat = Conversation(load_slots({"sure": {"question": "Sure?"}}), scripted)
    assert chat.ask("sure") == "Sure?"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"slots": CABIN}, "list of slots"),
        ({"slots": {"sure": {"question": "Sure?"}}}, "load_slots"),
        ({"slots": [CABIN, CABIN]}, "Two slots"),
        ({"slots": [ChoiceSlot("tip", "Tip?", [Option("some", Decimal(1))])]}, "JSON"),
        ({"slots": [ChoiceSlot("seat", "Seat?", [Option("front", (1, "A"))])]}, "JSON"),
        ({"events": ["filled"]}, "mapping"),
        ({"events": {"fileld": "next"}}, "Unknown event"),
        ({"events": {"seat.filled": "next"}}, "Unknown event"),
        ({"events": {"filled": None}}, "needs a name"),
        ({"state": '{"version": 1}'}, "conversation's state"),
        ({"state": {"version": 1}}, "conversation's state"),
        ({"state": {"version": 2}}, "Upgrade"),
    ],
)
def test_a_mistaken_argument_says_what_to_do(scripted, arguments, message):
    with pytest.raises(InvalidInputError, match=message):
        Conversation(**{"slots": SLOTS, "inferer": scripted, **arguments})


def test_a_reply_needs_a_question_and_a_question_needs_a_slot(chat):
    with pytest.raises(InvalidInputError, match=r"ask\(\) first"):
        chat.reply("100")
    with pytest.raises(InvalidInputError, match="cabin, confirm"):
        chat.ask("seat")


def test_the_package_imports_without_either_library():
    code = "import sys; sys.modules.update(transitions=None, statemachine=None); "
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run(
        [sys.executable, "-c", code + "from reverseqa_fsm import *"], env=environment, check=True
    )


ROUTES = [
    ["filled", "cabin", "confirm"],
    ["confirmed", "confirm", "booked"],
    ["denied", "confirm", "cabin"],
    ["declined", "cabin", "agent"],
    ["exhausted", ["cabin", "confirm"], "agent"],
    ["restart", "agent", "cabin"],
]
STATES = ["cabin", "confirm", "booked", "agent"]


def bind_transitions(chat, start="cabin", seen=None, allow=lambda turn: True):
    machine = need("transitions").Machine(states=STATES, transitions=ROUTES[1:], initial=start)
    after = None if seen is None else lambda turn: seen.append((turn.value, dict(chat.values)))
    machine.add_transition(*ROUTES[0], conditions=allow, after=after)
    return TransitionsBinding(chat, machine)


def bind_statemachine(chat, start="cabin", seen=None, allow=lambda turn: True):
    library = need("statemachine")

    class Booking(library.StateMachine):
        cabin = library.State(initial=True)
        confirm = library.State()
        booked = library.State(final=True)
        agent = library.State()

        filled = cabin.to(confirm, cond="allowed") | cabin.to.itself()
        confirmed = confirm.to(booked)
        denied = confirm.to(cabin)
        declined = cabin.to(agent)
        exhausted = cabin.to(agent) | confirm.to(agent)
        restart = agent.to(cabin)

        def allowed(self, turn):
            return allow(turn)

        def after_filled(self, turn):
            if seen is not None:
                seen.append((turn.value, dict(chat.values)))

    return StateMachineBinding(chat, Booking(start_value=start))


@pytest.fixture(params=[bind_transitions, bind_statemachine], ids=["transitions", "statemachine"])
def bind(request):
    return request.param


@pytest.mark.parametrize(
    ("replies", "state", "prompt", "values"),
    [
        (["010"], "confirm", "Book it?", {"cabin": "J"}),
        (["022"], "cabin", "All right. Which should it be: business or suite?", {}),
        (["022", "01", "2", "1"], "booked", None, {"cabin": "F", "confirm": True}),
        (["010", "0"], "cabin", CABIN.question, {"confirm": False}),
        (["000"], "agent", None, {}),
        (["hm", "hm", "hm"], "agent", None, {}),
    ],
)
def test_replies_drive_the_machine(bind, chat, replies, state, prompt, values):
    bot = bind(chat)
    assert bot.ask() == CABIN.question
    turn = [bot.reply(reply) for reply in replies][-1]
    assert (bot.active_states(), turn.prompt, chat.values) == ([state], prompt, values)


def test_callbacks_get_the_turn_once_its_value_is_stored(bind, chat):
    seen = []
    bind(chat, seen=seen).reply("010")
    assert seen == [("J", {"cabin": "J"})]


def test_a_value_that_a_guard_refuses_is_dropped_and_asked_for_again(bind, chat):
    bot = bind(chat, allow=lambda turn: turn.value != "F")
    assert bot.reply("001").prompt == CABIN.question
    assert chat.values == {}
    assert bot.reply("100").prompt == "Book it?"


def test_a_new_machine_carries_on_from_json(bind, scripted):
    saved = '{"machine": "cabin", "conversation": null}'
    for reply in ["022", "10", "1"]:
        fields = json.loads(saved)
        bot = bind(Conversation(SLOTS, scripted, fields["conversation"]), fields["machine"])
        bot.reply(reply)
        (state,) = bot.active_states()
        saved = json.dumps({"machine": state, "conversation": bot.conversation.state})
    assert (state, bot.conversation.values) == ("booked", {"cabin": "J", "confirm": True})


def test_a_reply_is_not_read_for_a_slot_that_was_not_the_one_asked(bind, chat):
    chat.ask("cabin")
    with pytest.raises(InvalidInputError, match="Restore the machine's state"):
        bind(chat, "confirm").reply("1")
    assert chat.values == {}


def test_leaving_a_state_forgets_its_attempts(bind, chat):
    bot = bind(chat)
    bot.reply("hm")
    bot.reply("000")
    assert chat.asking is None
    bot.machine.restart()
    assert bot.reply("hm").event == "unclear"


def test_a_state_without_a_slot_takes_no_reply(bind, chat):
    bot = bind(chat, "agent")
    assert bot.ask() is None
    with pytest.raises(InvalidInputError, match="asks nothing"):
        bot.reply("1")


@pytest.mark.parametrize(
    ("state", "event"), [("cabin", "filled"), ("cabin", "exhausted"), ("confirm", "denied")]
)
def test_a_missing_way_out_is_reported_when_the_question_is_asked(bind, scripted, state, event):
    bot = bind(Conversation(SLOTS, scripted, events={event: "leave"}), state)
    with pytest.raises(InvalidInputError, match=f"'{state}' has no transition for 'leave'"):
        bot.ask()


def test_areply_infers_off_the_event_loop(bind, chat, scripted):
    threads, infer = [], scripted.infer
    scripted.infer = lambda *given: threads.append(threading.current_thread()) or infer(*given)
    assert asyncio.run(bind(chat).areply("010")).prompt == "Book it?"
    assert threads[0] is not threading.current_thread()


def test_the_real_model_drives_a_machine(bind, inferer):
    bot = bind(Conversation(SLOTS, inferer))
    for reply in ["business please", "yes"]:
        bot.reply(reply)
    assert (bot.active_states(), bot.conversation.values["cabin"]) == (["booked"], "J")


def test_transitions_models_keep_their_own_conversations(scripted):
    class Customer:
        pass

    step = enum.Enum("Step", STATES)
    models = [Customer(), Customer()]
    machine = need("transitions").Machine(
        models, states=step, transitions=ROUTES, initial=step.cabin, model_attribute="step"
    )
    with pytest.raises(InvalidInputError, match="model="):
        TransitionsBinding(Conversation(SLOTS, scripted), machine)
    TransitionsBinding(Conversation(SLOTS, scripted), machine, models[1]).reply("100")
    assert [model.step for model in models] == [step.cabin, step.confirm]


def test_transitions_async_machine_is_awaited(chat):
    machine = need("transitions.extensions.asyncio").AsyncMachine(
        states=STATES, transitions=ROUTES, initial="cabin"
    )
    bot = TransitionsBinding(chat, machine)
    with pytest.raises(InvalidInputError, match="areply"):
        bot.reply("100")
    assert asyncio.run(bot.areply("100")).prompt == "Book it?"


def test_transitions_nested_state_uses_its_parents_transitions(scripted):
    machine = need("transitions.extensions").HierarchicalMachine(
        states=[{"name": "order", "children": ["cabin"]}, "done"],
        transitions=[["filled", "order_cabin", "done"], ["exhausted", "order", "done"]],
        initial="order_cabin",
    )
    slot = ChoiceSlot("order_cabin", CABIN.question, CABINS, max_attempts=1)
    TransitionsBinding(Conversation([slot], scripted), machine).reply("hm")
    assert machine.state == "done"


def test_statemachine_async_callbacks_are_awaited(chat):
    library, seen = need("statemachine"), []

    class Booking(library.StateMachine):
        cabin = library.State(initial=True)
        done = library.State(final=True)
        filled = cabin.to(done)
        exhausted = cabin.to(done)

        async def on_filled(self, turn):
            await asyncio.sleep(0)
            seen.append(turn.value)

    async def talk():
        machine = Booking()
        await machine.activate_initial_state()
        return await StateMachineBinding(chat, machine).areply("010")

    assert (asyncio.run(talk()).prompt, seen) == (None, ["J"])


def test_statemachine_nested_state_uses_its_parents_transitions(chat):
    library = need("statemachine")
    if not hasattr(library, "StateChart"):
        pytest.skip("nested states need python-statemachine 3")

    class Booking(library.StateChart):
        class order(library.State.Compound):
            cabin = library.State(initial=True)
            chosen = library.State(final=True)
            filled = cabin.to(chosen)

        agent = library.State(final=True)
        exhausted = order.to(agent)

    bot = StateMachineBinding(chat, Booking())
    for _ in range(3):
        bot.reply("hm")
    assert bot.active_states() == ["agent"]
