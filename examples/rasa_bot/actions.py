"""The flight-booking bot's actions. `ValidateBookingForm` is all that free-text replies need."""

from pathlib import Path

from rasa_sdk import Action, Tracker
from rasa_sdk.events import ActiveLoop, AllSlotsReset, SlotSet

from reverseqa_rasa import ChoiceFormValidationAction
from reverseqa_sdk.knowledge import FactBase, Faq

HERE = Path(__file__).parent
CHINESE = {
    "morning": "早上出发",
    "afternoon": "下午出发",
    "evening": "晚上出发",
    "economy": "经济舱",
    "business": "商务舱",
    "first": "头等舱",
    "bag": "托运行李",
    "meal": "餐食",
    "insurance": "保险",
}


class ValidateBookingForm(ChoiceFormValidationAction):
    # Questions and options come from the responses in domain.yml, in either language.
    slots = {  # noqa: RUF012
        "cabin": {"first_if_indifferent": True},  # "any is fine" gets the cheapest
    }
    # Answers "how much is business class?" in mid-form. The question's words pick the language.
    knowledge = (FactBase.load(HERE / "facts.csv"), Faq.load(HERE / "faq.csv"))

    def name(self):
        return "validate_booking_form"

    async def on_exhausted(self, outcome, dispatcher, tracker, domain):
        dispatcher.utter_message(response="utter_give_up")
        return [ActiveLoop(None), SlotSet("requested_slot", None)]


class AskConfirmed(Action):
    def name(self):
        return "action_ask_confirmed"

    def run(self, dispatcher, tracker, domain):
        dispatcher.utter_message(response="utter_confirm", ticket=describe_ticket(tracker))
        return []


class FinishBooking(Action):
    def name(self):
        return "action_finish_booking"

    def run(self, dispatcher, tracker, domain):
        if tracker.get_slot("confirmed"):
            # A real bot calls its reservation system here.
            dispatcher.utter_message(response="utter_booked", ticket=describe_ticket(tracker))
        else:
            dispatcher.utter_message(response="utter_not_booked")
        return [AllSlotsReset()]


def describe_ticket(tracker: Tracker) -> str:
    departure, cabin, extras = map(tracker.get_slot, ("departure", "cabin", "extras"))
    if tracker.get_slot("language") == "zh":
        return "，".join(CHINESE[value] for value in (departure, cabin, *extras))
    return ", ".join([f"{departure} flight", f"{cabin} class", *extras])
