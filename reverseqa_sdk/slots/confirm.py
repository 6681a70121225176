"""A slot that holds a yes or a no."""

import attrs

from reverseqa_sdk.inferer import ChoiceInferer
from reverseqa_sdk.results import Label
from reverseqa_sdk.slots.base import IS_FLAG, Slot
from reverseqa_sdk.slots.outcome import Outcome, Progress, Status
from reverseqa_sdk.slots.wording import follow_up

STRICT_CONFIDENCE = 0.98


@attrs.frozen
class ConfirmSlot(Slot):
    """Fills with True or False. With `strict`, for payments, a yes must be nearly certain."""

    strict: bool = attrs.field(default=False, kw_only=True, validator=IS_FLAG)

    def _read(self, inferer: ChoiceInferer, answer: str | None, progress: Progress) -> Outcome:
        result = None if answer is None else inferer.infer(self.question, None, answer)
        if result and result.is_confident and result.labels[0] != Label.UNCERTAIN:
            yes = result.labels[0] == Label.CHOSEN
            if not (yes and self.strict and result.confidence < STRICT_CONFIDENCE):
                return Outcome(self.name, Status.FILLED, yes, result=result)
        question = follow_up("confirm", self.wording, self.question)
        return Outcome(self.name, Status.UNCLEAR, follow_up=question, result=result)
