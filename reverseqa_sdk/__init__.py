"""Find out which options a customer's reply chooses, in Chinese and English, offline."""

from reverseqa_sdk.errors import InvalidInputError, ModelError, ReverseQAError, UnavailableError
from reverseqa_sdk.inferer import ChoiceInferer
from reverseqa_sdk.questions import Option
from reverseqa_sdk.results import ChoiceResult, Label, Span
from reverseqa_sdk.slots.base import Slot
from reverseqa_sdk.slots.choice import ChoiceSlot
from reverseqa_sdk.slots.confirm import ConfirmSlot
from reverseqa_sdk.slots.declarations import load_slots
from reverseqa_sdk.slots.outcome import Outcome, Status

__version__ = "0.1.0"

__all__ = [
    "ChoiceInferer",
    "ChoiceResult",
    "ChoiceSlot",
    "ConfirmSlot",
    "InvalidInputError",
    "Label",
    "ModelError",
    "Option",
    "Outcome",
    "ReverseQAError",
    "Slot",
    "Span",
    "Status",
    "UnavailableError",
    "load_slots",
]
