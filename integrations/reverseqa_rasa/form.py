"""The validation action of a form."""

from rasa_sdk.events import ActionExecuted, ActionExecutionRejected
from rasa_sdk.executor import CollectingDispatcher
from rasa_sdk.forms import REQUESTED_SLOT, FormValidationAction
from rasa_sdk.interfaces import Tracker
from rasa_sdk.types import DomainDict

from reverseqa_rasa.payloads import as_list
from reverseqa_rasa.prompts import Event, standing_prompt
from reverseqa_rasa.questions import Question
from reverseqa_rasa.reader import ReplyReader, latest_intent
from reverseqa_sdk import Outcome


class ChoiceFormValidationAction(ReplyReader, FormValidationAction):
    """Fills a form's requested slot from a free-text reply or a click, or asks a follow-up.

    Subclass it, and return `validate_<form name>` from `name`. `validate_<slot>` methods run as
    usual. A slot with an `extract_<slot>` method is left to it.
    """

    def _answered(self, tracker: Tracker, domain: DomainDict) -> Question | None:
        name, prompt = tracker.slots.get(REQUESTED_SLOT), standing_prompt(tracker.events)
        # Rasa also calls on activation and on resuming, when the message answered something else.
        if not name or (prompt.slot, prompt.last_action) != (name, self.form_name()):
            return None
        form = domain.get("forms", {}).get(self.form_name(), {})
        if latest_intent(tracker) in as_list(form.get("ignored_intents") or []):
            return None
        return self._question(name, prompt, tracker, domain)

    def _follow_up(
        self,
        question: Question,
        outcome: Outcome,
        dispatcher: CollectingDispatcher,
        tracker: Tracker,
    ) -> list[Event]:
        super()._follow_up(question, outcome, dispatcher, tracker)
        # The form would now repeat its first question under the follow-up. Any rejection event
        # stops that. One in this action's name does not mark the form as rejected, and with the
        # form logged as run, the policies see an ordinary form turn and listen.
        return [ActionExecutionRejected(self.name()), ActionExecuted(self.form_name())]
