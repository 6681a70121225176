"""The action for slots outside forms, which also serves CALM's controlled slots."""

from typing import Any

from rasa_sdk.executor import CollectingDispatcher
from rasa_sdk.forms import ACTION_VALIDATE_SLOT_MAPPINGS
from rasa_sdk.interfaces import Tracker
from rasa_sdk.types import DomainDict

from reverseqa_rasa.payloads import parse_payload
from reverseqa_rasa.prompts import Event, standing_prompt
from reverseqa_rasa.questions import Question
from reverseqa_rasa.reader import ReplyReader
from reverseqa_sdk import Outcome, Slot


class ChoiceValidationAction(ReplyReader):
    """Runs on every message, and fills a slot only if the bot has just asked for it.

    Subclass it. Named `action_validate_slot_mappings`, it serves every slot outside forms. Under
    another name it serves the slots whose mappings give that name, as `action` or, in CALM, as
    `run_action_every_turn`; Rasa 3.6 then drops its follow-up questions.
    """

    def _answered(self, tracker: Tracker, domain: DomainDict) -> Question | None:
        if tracker.active_loop_name:
            return None
        prompt, served = standing_prompt(tracker.events), self._served(domain)
        by_response = {f"utter_ask_{name}": name for name in domain.get("slots", {})}
        named = _collected(tracker) or prompt.slot or by_response.get(prompt.response or "")
        if named:
            return self._question(named, prompt, tracker, domain) if named in served else None
        questions = (self._question(name, prompt, tracker, domain) for name in served)
        asked = list(filter(_was_asked, questions))
        return asked[0] if len(asked) == 1 else None

    def _served(self, domain: DomainDict) -> list[str]:
        served = []
        for name in self.global_slots(domain):
            actions = {
                mapping.get("action") or mapping.get("run_action_every_turn")
                for mapping in domain["slots"][name].get("mappings") or ()
            } - {None}
            if self.name() in (actions or [ACTION_VALIDATE_SLOT_MAPPINGS]):
                served.append(name)
        return served

    def _follow_up(
        self,
        question: Question,
        outcome: Outcome,
        dispatcher: CollectingDispatcher,
        tracker: Tracker,
    ) -> list[Event]:
        if _collected(tracker):
            return []  # a collect step repeats its own question
        return super()._follow_up(question, outcome, dispatcher, tracker)


def _collected(tracker: Tracker) -> str | None:
    """The slot that a CALM flow is waiting for. Older trackers have no stack."""
    stack: list[dict[str, Any]] = getattr(tracker, "stack", None) or [{}]
    return stack[-1].get("collect")


def _was_asked(question: Question) -> bool:
    """Whether the prompt is the slot's declared question, or has a button that names the slot.

    A bare /affirm button says nothing about which of the bool slots was asked for, if any.
    """
    declared, prompt = question.declared or {}, question.prompt
    text = declared.question if isinstance(declared, Slot) else declared.get("question")
    payloads = [parse_payload(str(button.get("payload"))) for button in prompt.buttons]
    return text == prompt.question or any(
        payload.value_for(question.name, question.entry) is not None
        for payload in payloads
        if payload and payload.values
    )
