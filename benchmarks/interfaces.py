"""Time each way of calling the SDK, against `infer` on the same rows."""

import asyncio
import itertools
import logging
import time
from functools import cache
from pathlib import Path
from statistics import median

import attrs

from reverseqa_fsm import Conversation
from reverseqa_sdk import AnswerGenerator, ChoiceInferer, ChoiceSlot, GenerationError
from reverseqa_sdk.decoding import shape_of


def clock(call, *arguments, **keywords):
    start = time.perf_counter()
    value = call(*arguments, **keywords)
    return 1000 * (time.perf_counter() - start), value


def warmed(read, rows):
    """Each row, once `read` has seen its question with another reply."""
    for _, group in itertools.groupby(rows, lambda row: (row.question, row.options)):
        first, *others = group
        read(attrs.evolve(first, answer="hello there"))
        yield from (first, *others)


class Stopwatch(ChoiceInferer):
    """Keeps the time of its last `infer`, so that a caller's own share can be told apart."""

    last = 0.0

    def infer(self, *item):
        self.last, result = clock(super().infer, *item)
        return result


def python_calls(rows):
    """Yields a name, the median time, and the median time outside `infer`."""
    inferer, loop, numbers = Stopwatch(), asyncio.new_event_loop(), itertools.count()
    slot = cache(lambda question, options: ChoiceSlot("slot", question, options))

    def converse(row):
        conversation = Conversation([slot(row.question, row.options)], inferer)
        conversation.ask("slot")
        return lambda: conversation.reply(row.answer)

    def item(row):
        return row.question, row.options, row.answer

    setups = {
        "infer": lambda r: lambda: inferer.infer(*item(r)),
        "infer, new question": lambda r: (
            lambda: inferer.infer(f"{next(numbers)}. {r.question}", r.options, r.answer)
        ),
        "infer_batch of 1": lambda r: lambda: inferer.infer_batch([item(r)]),
        "ainfer": lambda r: lambda: loop.run_until_complete(inferer.ainfer(*item(r))),
        "ChoiceSlot.resolve": lambda r: lambda: slot(*item(r)[:2]).resolve(inferer, r.answer),
        "Conversation.reply": converse,
        "Rasa action, in process": rasa_action(inferer, loop),
    }
    for name, setup in setups.items():
        times = []
        for row in warmed(lambda row, setup=setup: setup(row)(), rows):
            call, inferer.last = setup(row), 0.0
            elapsed, _ = clock(call)
            times.append((elapsed, elapsed - inferer.last))
        total, outside = map(median, zip(*times, strict=True))
        yield name, total, None if name.startswith("infer") else outside


def rasa_turn(row):
    """The webhook call that Rasa makes for a reply to a form's question."""
    from tests.rasa.conversation import FORM, Conversation

    buttons = [{"title": str(option), "payload": str(option)} for option in row.options]
    domain = {
        "slots": {"slot": {"type": "text", "mappings": [{"type": "custom"}]}},
        "responses": {"utter_ask_slot": [{"text": row.question, "buttons": buttons}]},
        "forms": {FORM: {"required_slots": ["slot"]}},
    }
    calls = []

    def record(call):
        calls.append(call)
        return {"events": [], "responses": []}

    Conversation(record, domain, "customer").start_form().say(row.answer)
    return calls[-1]


def rasa_action(inferer, loop):
    from rasa_sdk import Tracker
    from rasa_sdk.executor import CollectingDispatcher

    from benchmarks.rasa_load import Validate

    logging.getLogger("rasa_sdk").setLevel(logging.ERROR)  # it warns of slots with no validator
    action = Validate()
    action.inferer = inferer

    def setup(row):
        call = rasa_turn(row)
        given = CollectingDispatcher(), Tracker.from_dict(call["tracker"]), call["domain"]
        return lambda: loop.run_until_complete(action.run(*given))

    return setup


def rasa_webhook(rows):
    from tests.rasa.servers import action_server, request

    with action_server(Path(__file__).parent, "rasa_load", 1) as url:
        address = f"{url}/webhook"
        calls = map(rasa_turn, warmed(lambda row: request(address, rasa_turn(row)), rows))
        return median(clock(request, address, call)[0] for call in calls)


def samples(rows):
    """Yields the median time of `sample`, with and without the inferer's check."""
    for check in (True, False):
        times = []
        for seed, row in enumerate(row for row in rows if shape_of(row.labels) is not None):
            generator = AnswerGenerator(row.question, row.options, seed=seed)
            ChoiceInferer().infer(row.question, row.options, "hello there")
            try:
                times.append(clock(generator.sample, row.labels, check=check)[0])
            except GenerationError:
                times.append(float("inf"))
        yield "sample" if check else "sample, unchecked", median(times), None
