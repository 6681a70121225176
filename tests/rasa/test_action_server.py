"""What the action server demands of an action."""

import asyncio
import inspect
import subprocess
import sys
import threading
from pathlib import Path

import pytest

pytest.importorskip("rasa_sdk", reason="needs the rasa extra")

from rasa_sdk import Action, Tracker
from rasa_sdk.executor import CollectingDispatcher
from rasa_sdk.utils import all_subclasses

from reverseqa_sdk import InvalidInputError
from tests.rasa.bots import DRINK, Form, domain, form
from tests.rasa.conversation import Conversation
from tests.rasa.servers import action_server, request

ROOT = Path(__file__).parents[2]


def test_an_action_that_holds_the_model_reaches_spawned_workers():
    with action_server(ROOT, "tests.rasa.bots", workers=2) as url:
        chat = Conversation(lambda call: request(f"{url}/webhook", call), domain()).start_form()
        chat.say("What's the weather like today?")
    assert chat.texts == ["Sorry, I didn't catch that. Which should it be: tea, coffee or juice?"]


def test_the_server_does_not_instantiate_the_base_classes():
    ours = [each for each in all_subclasses(Action) if each.__module__.startswith("reverseqa_")]
    assert ours
    assert all(map(inspect.isabstract, ours))


def test_the_event_loop_runs_during_an_inference(scripted):
    entered, released = threading.Event(), threading.Event()

    class Waiting:
        def infer(self, *arguments):
            entered.set()
            assert released.wait(30), "the loop was blocked"
            return scripted.infer(*arguments)

    async def release():
        while not entered.is_set():
            await asyncio.sleep(0)
        released.set()

    async def serve(call):
        action, tracker = Form(), Tracker.from_dict(call["tracker"])
        action.inferer = Waiting()
        releasing = asyncio.create_task(release())
        events = await action.run(CollectingDispatcher(), tracker, call["domain"])
        releasing.cancel()
        return {"events": events, "responses": []}

    chat = Conversation(lambda call: asyncio.run(serve(call)), domain()).start_form()
    chat.say("010")
    assert chat.slots["drink"] == "coffee"


def test_a_failure_asks_again_and_logs_no_customer_text(caplog):
    class Broken:
        def infer(self, question, options, answer):
            raise RuntimeError(f"cannot read {answer}")

    chat = form(Broken(), domain())
    chat.say("my secret")
    assert (chat.texts, chat.titles) == ([DRINK], ["tea", "coffee", "juice"])
    assert "drink" not in chat.slots
    assert "RuntimeError" in caplog.text
    assert "secret" not in caplog.text


def test_buttons_that_cannot_be_told_apart_are_logged_and_still_click(scripted, caplog):
    twins = [{"title": "Hot", "payload": f"/SetSlots(drink={each})"} for each in ("tea", "coffee")]
    chat = form(scripted, domain(prompts={"drink": {"text": DRINK, "buttons": twins}}))
    chat.say("10")
    assert chat.texts == [DRINK]
    assert "is a duplicate" in caplog.text
    chat.say("Hot")
    assert "drink" not in chat.slots
    chat.say("/SetSlots(drink=coffee)")
    assert chat.slots["drink"] == "coffee"


@pytest.mark.parametrize("slots", [{"drink": {"strcit": True}}, {"drink": "tea"}, ["drink"]])
def test_a_wrong_declaration_stops_the_start(scripted, slots):
    with pytest.raises(InvalidInputError, match="must be"):
        type("Action", (Form,), {"inferer": scripted, "slots": slots})()


def test_importing_without_rasa_sdk_names_the_extra():
    code = f"import sys; sys.path[:0] = {sys.path}; sys.modules['rasa_sdk'] = None\n"
    done = subprocess.run(
        [sys.executable, "-c", code + "import reverseqa_rasa"], capture_output=True, text=True
    )
    assert "UnavailableError" in done.stderr
    assert "'.[rasa]'" in done.stderr
