"""Play Rasa's part: keep a tracker, and call an action with the JSON that Rasa 3.6 sends.

It follows `rasa.core.actions.forms`. `test_live.py` checks the same paths on the real server.
"""

import json

from rasa_sdk import __version__
from rasa_sdk.events import ActionExecuted, ActiveLoop, BotUttered, SlotSet

FORM = "order_form"
VALIDATE = f"validate_{FORM}"


def buttons(slot, *values):
    return [
        {"title": str(each), "payload": f"/inform{json.dumps({slot: each})}"} for each in values
    ]


class Conversation:
    """`send` takes an action call and returns the action server's response."""

    def __init__(self, send, domain, sender="customer"):
        self.send, self.domain, self.sender = send, domain, sender
        self.events, self.stack = [ActionExecuted("action_listen")], []
        self.messages, self.rejected = [], False  # of the latest turn

    @property
    def slots(self):
        values = {each["name"]: each["value"] for each in self.events if each["event"] == "slot"}
        return {name: value for name, value in values.items() if value is not None}

    @property
    def texts(self):
        return [message["text"] for message in self.messages]

    @property
    def titles(self):
        return [button["title"] for button in self.messages[-1]["data"]["buttons"] or ()]

    def hear(self, text, intent="nlu_fallback", **fields):
        self.messages, self.rejected = [], False
        parse_data = {"text": text, "intent": {"name": intent}, "entities": []}
        self.events.append({"event": "user", "text": text, "parse_data": parse_data, **fields})

    def utter(self, text=None, buttons=None, **metadata):
        self.messages.append(BotUttered(text, {"buttons": buttons}, metadata))
        self.events.append(self.messages[-1])

    def act(self, *names):
        self.events += map(ActionExecuted, names)

    def call(self, action, appended=()):
        """The action's events and messages. `appended` events are in its tracker only."""
        events = [*self.events, *appended]
        latest = {each["event"]: each for each in events}
        slots = {each["name"]: each["value"] for each in events if each["event"] == "slot"}
        loop = latest.get("active_loop", {}).get("name")
        tracker = {
            "sender_id": self.sender,
            "slots": {**dict.fromkeys([*self.domain["slots"], "requested_slot"]), **slots},
            "latest_message": latest["user"]["parse_data"],
            "events": events,
            "active_loop": {"name": loop} if loop else {},
            "stack": self.stack,
        }
        call = {"next_action": action, "tracker": tracker, "domain": self.domain}
        response = self.send({**call, "sender_id": self.sender, "version": __version__})
        return response["events"], response["responses"]

    def record(self, events, messages):
        for message in messages:
            self.utter(**{key: value for key, value in message.items() if value})
        self.events += events

    def validate(self, **extracted):
        requested = SlotSet("requested_slot", self.slots.get("requested_slot"))
        candidates = [SlotSet(name, value) for name, value in extracted.items()]
        return self.call(VALIDATE, [requested, ActionExecuted(FORM), *candidates])

    def start_form(self):
        self.hear("order", "order")
        self.events += [ActionExecuted(FORM), ActiveLoop(FORM)]
        self.ask_next()
        return self

    def say(self, text, intent="nlu_fallback", **extracted):
        """One turn of the form. `extracted` is what Rasa's own mappings find in the message."""
        self.hear(text, intent)
        self.events += [SlotSet(name, value) for name, value in extracted.items()]
        events, messages = self.validate(**extracted)
        filled = [e for e in events if e["event"] == "slot" and e["name"] != "requested_slot"]
        if not filled and not extracted:
            self.rejected = True
            self.events.append({"event": "action_execution_rejected", "name": FORM})
        elif any(event["event"] == "action_execution_rejected" for event in events):
            self.record(events, messages)
            self.act("action_listen")
        else:
            self.act(FORM)
            self.record(events, messages)
            self.ask_next(*(e["value"] for e in events if e.get("name") == "requested_slot"))

    def ask_next(self, *requested):
        required = self.domain["forms"][FORM]["required_slots"]
        name = next(
            iter([*requested, *(each for each in required if each not in self.slots)]), None
        )
        self.events.append(SlotSet("requested_slot", name))
        if name is None:
            self.events.append(ActiveLoop(None))
        for message in self.domain["responses"].get(f"utter_ask_{name}", ()):
            self.utter(**message, utter_action=f"utter_ask_{name}")
        self.act("action_listen")
