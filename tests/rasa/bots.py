"""A small domain, and actions that run on it in this process."""

import asyncio
import json

from rasa_sdk.executor import ActionExecutor

from reverseqa_rasa import ChoiceFormValidationAction, ChoiceValidationAction
from tests.rasa.conversation import FORM, VALIDATE, Conversation, buttons

OUTSIDE = "action_validate_slot_mappings"
DRINK = "What would you like to drink?"
SLOTS = {
    "drink": {"type": "categorical", "values": ["tea", "coffee", "juice"]},
    "extras": {"type": "list"},
    "confirmed": {"type": "bool"},
}
PROMPTS = {
    "drink": {"text": DRINK, "buttons": buttons("drink", "tea", "coffee", "juice")},
    "extras": {"text": "Any extras?", "buttons": buttons("extras", "milk", "sugar", "ice")},
    "confirmed": {
        "text": "Order it?",
        "buttons": [{"title": "Yes", "payload": "/affirm"}, {"title": "No", "payload": "/deny"}],
    },
}


class Form(ChoiceFormValidationAction):
    def name(self):
        return VALIDATE


class Outside(ChoiceValidationAction):
    def name(self):
        return OUTSIDE


def domain(*required, slots=None, prompts=None, **form):
    return {
        "slots": {
            name: {"mappings": [{"type": "custom"}], **entry}
            for name, entry in {**SLOTS, **(slots or {})}.items()
        },
        "forms": {FORM: {"required_slots": list(required or SLOTS), **form}},
        "responses": {
            f"utter_ask_{name}": prompt if isinstance(prompt, list) else [prompt]
            for name, prompt in {**PROMPTS, **(prompts or {})}.items()
        },
    }


def conversation(action, inferer, domain, **members):
    """Every call gets a new instance and passes through JSON, as if on another worker."""
    subclass = type("Action", (action,), {"inferer": inferer, **members})

    def send(call):
        executor = ActionExecutor()
        executor.register_action(subclass)
        result = asyncio.run(executor.run(json.loads(json.dumps(call))))
        return json.loads(json.dumps(dict(result)))

    return Conversation(send, domain)


def form(inferer, domain, **members):
    return conversation(Form, inferer, domain, **members).start_form()
