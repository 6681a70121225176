"""Hold concurrent form conversations against a real action server with several workers.

    python benchmarks/rasa_load.py

The script plays Rasa's part, so a turn's time is one HTTP call to the action server. Every
conversation has its own slot values and button order, so a value from another one shows.
It exits with 1 after an error, a mixed-up or unfilled slot, or an idle worker.
"""

import argparse
import json
import os
import random
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from rasa_sdk.events import SlotSet

sys.path.insert(0, str(Path(__file__).parents[1]))

from reverseqa_rasa import ChoiceFormValidationAction
from tests.rasa.conversation import FORM, VALIDATE, Conversation
from tests.rasa.servers import action_server, request

# For each slot: its type, question and options. Then the wording of the customer's replies.
ENGLISH = (
    {
        "departure": ("text", "When would you like to leave?", "morning,afternoon,evening"),
        "cabin": ("text", "Which cabin would you like?", "economy,business class,first class"),
        "extras": ("list", "Which extras would you like?", "checked bag,meal,insurance"),
        "confirmed": ("bool", "Would you like to book it?", ""),
    },
    ("Not the {}", "{}, please", "{} and {}", "Yes, please", "No, thanks"),
)
CHINESE = (
    {
        "departure": ("text", "请问您想什么时候出发？", "早上,下午,晚上"),
        "cabin": ("text", "请问您想选哪种舱位？", "经济舱,商务舱,头等舱"),
        "extras": ("list", "需要加购哪些服务？", "托运行李,餐食,保险"),
        "confirmed": ("bool", "请问是否预订？", ""),
    },
    ("不要{}", "{}吧", "{}和{}", "好的，订吧", "不用了，谢谢"),
)


class Validate(ChoiceFormValidationAction):
    """The action under load: the server imports this file as its actions."""

    def name(self):
        return VALIDATE

    async def run(self, dispatcher, tracker, domain):
        return [*await super().run(dispatcher, tracker, domain), SlotSet("worker", os.getpid())]


def script(number):
    """A conversation's domain, its replies for each slot, and the slots that it should end with."""
    chance = random.Random(number)
    slots, (reject, pick, both, yes, no) = (ENGLISH, CHINESE)[number % 2]
    domain = {"slots": {}, "responses": {}, "forms": {FORM: {"required_slots": list(slots)}}}
    replies, expected = {}, {}
    for name, (kind, question, listed) in slots.items():
        titles = chance.sample(listed.split(","), 3) if listed else []
        values = {title: f"{title} #{number}" for title in titles}
        buttons = [
            {"title": title, "payload": f"/inform{json.dumps({name: value})}"}
            for title, value in values.items()
        ]
        domain["slots"][name] = {"type": kind, "mappings": [{"type": "custom"}]}
        domain["responses"][f"utter_ask_{name}"] = [{"text": question, "buttons": buttons}]
        if kind == "bool":
            expected[name] = chance.random() < 0.5
            replies[name] = [yes if expected[name] else no]
            continue
        first, second = chance.sample(titles, 2)
        if kind == "list":
            expected[name] = [values[title] for title in titles if title in (first, second)]
            replies[name] = [both.format(first, second)]
        else:
            expected[name] = values[first]
            replies[name] = [reject.format(second)] * (name == "departure") + [pick.format(first)]
    return domain, replies, expected


def converse(url, number, turns):
    """Counts what went wrong, and appends each turn's seconds and worker to `turns`."""

    def send(call):
        start = time.perf_counter()
        response = request(f"{url}/webhook", call)
        turns.append((time.perf_counter() - start, response["events"].pop()["value"]))
        return response

    domain, replies, expected = script(number)
    chat, counts = Conversation(send, domain, str(number)).start_form(), Counter()
    try:
        for name, texts in replies.items():
            for text in texts:
                if name not in chat.slots:
                    chat.say(text)
                    # A failed action repeats the first question, which a follow-up never does.
                    asked = domain["responses"][f"utter_ask_{name}"][0]["text"]
                    counts["errors"] += chat.rejected or chat.texts == [asked]
            if name not in chat.slots:
                counts["clicks"] += 1
                chat.say(f"/inform{json.dumps({name: expected[name]})}", "inform")
    except OSError:
        counts["errors"] += 1
    counts["wrong"] += sum(chat.slots.get(name) != value for name, value in expected.items())
    return counts


def load(url, conversations, rounds):
    turns, together = [], threading.Barrier(conversations)

    def customer(number):
        together.wait()
        numbers = range(number * rounds, (number + 1) * rounds)
        return sum((converse(url, each, turns) for each in numbers), Counter())

    start = time.perf_counter()
    with ThreadPoolExecutor(conversations) as pool:
        counts = sum(pool.map(customer, range(conversations)), Counter())
    return counts, turns, time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--conversations", type=int, default=50, help="at the same time")
    parser.add_argument("--rounds", type=int, default=4, help="bookings by each, one after another")
    parser.add_argument("--workers", type=int, default=2)
    arguments = parser.parse_args()
    if min(vars(arguments).values()) < 1:
        parser.error("every number must be 1 or more")

    with action_server(Path(__file__).parent, Path(__file__).stem, arguments.workers) as url:
        # The server answers once one worker is up. Warm up until all have served.
        warm, deadline = set(), time.monotonic() + 60
        while len(warm) < arguments.workers and time.monotonic() < deadline:
            warm.update(worker for _, worker in load(url, 2 * arguments.workers, 1)[1])
        counts, turns, seconds = load(url, arguments.conversations, arguments.rounds)
    if not turns:
        sys.exit("The action server answered no turn.")

    p50, p99 = np.percentile([1000 * taken for taken, _ in turns], [50, 99])
    by_worker = sorted(Counter(worker for _, worker in turns).values())
    print(f"{arguments.conversations} conversations at a time, {arguments.rounds} rounds")
    print(f"turns: {len(turns)}, {len(turns) / seconds:.0f} a second, by worker {by_worker}")
    print(f"p50: {p50:.0f} ms, p99: {p99:.0f} ms")
    print(f"errors: {counts['errors']}, mixed-up or unfilled slots: {counts['wrong']}")
    print(f"slots that needed a click after the reply: {counts['clicks']}")
    sys.exit(1 if counts["errors"] or counts["wrong"] or len(by_worker) < arguments.workers else 0)


if __name__ == "__main__":
    main()
