"""Find out which options a customer's reply chooses, in Chinese and English, offline."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from reverseqa_sdk.errors import (
        GenerationError,
        InvalidInputError,
        ModelError,
        ReverseQAError,
        UnavailableError,
    )
    from reverseqa_sdk.generation.folder import Style
    from reverseqa_sdk.generation.generator import AnswerGenerator
    from reverseqa_sdk.inferer import ChoiceInferer
    from reverseqa_sdk.questions import Option
    from reverseqa_sdk.results import ChoiceResult, Label, Span
    from reverseqa_sdk.slots.base import Slot
    from reverseqa_sdk.slots.choice import ChoiceSlot
    from reverseqa_sdk.slots.confirm import ConfirmSlot
    from reverseqa_sdk.slots.declarations import load_slots
    from reverseqa_sdk.slots.outcome import Outcome, Status

__version__ = "0.2.0"

__all__ = [
    "AnswerGenerator",
    "ChoiceInferer",
    "ChoiceResult",
    "ChoiceSlot",
    "ConfirmSlot",
    "GenerationError",
    "InvalidInputError",
    "Label",
    "ModelError",
    "Option",
    "Outcome",
    "ReverseQAError",
    "Slot",
    "Span",
    "Status",
    "Style",
    "UnavailableError",
    "load_slots",
]

# A name is imported when it is first used, from the first of these modules that has it. So each
# comes before those that import it, and a program pays only for what it uses.
_MODULES = ("errors results inferer slots.choice slots.declarations generation.generator").split()

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module in _MODULES if name in __all__ else ():
            if value := vars(import_module(f"{__name__}.{module}")).get(name):
                return globals().setdefault(name, value)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
