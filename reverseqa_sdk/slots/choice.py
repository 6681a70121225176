"""A slot that holds one option's value, or a list of them."""

from collections.abc import Iterable, Sequence

import attrs

from reverseqa_sdk.errors import InvalidInputError
from reverseqa_sdk.inferer import ChoiceInferer
from reverseqa_sdk.questions import MAX_QUESTION_CHARACTERS, Option, check_options, parse_question
from reverseqa_sdk.results import ChoiceResult, Label
from reverseqa_sdk.slots.base import IS_FLAG, Slot, at_least
from reverseqa_sdk.slots.outcome import Outcome, Progress, Status
from reverseqa_sdk.slots.scope import Options, options_meant
from reverseqa_sdk.slots.wording import follow_up

_PLURAL = {"unclear": "unclear_ones", "narrowed": "which_ones", "several_fit": "which_ones"}


def _options(given: Iterable[str | Option]) -> Options:
    return tuple(Option(each) if isinstance(each, str) else each for each in check_options(given))


@attrs.frozen
class ChoiceSlot(Slot):
    """Fills with one value, or with `multiple` a list of `min_values` to `max_values` of them."""

    options: Options = attrs.field(converter=_options)
    multiple: bool = attrs.field(default=False, kw_only=True, validator=IS_FLAG)
    min_values: int = attrs.field(default=1, kw_only=True, validator=at_least(0))
    max_values: int | None = attrs.field(
        default=None, kw_only=True, validator=attrs.validators.optional(at_least(1))
    )
    first_if_indifferent: bool = attrs.field(default=False, kw_only=True, validator=IS_FLAG)

    def __attrs_post_init__(self) -> None:
        if not self.options:
            raise InvalidInputError("There are no options. For yes/no use ConfirmSlot.")
        parse_question(self.question, self.options)
        if not self.multiple and (self.min_values != 1 or self.max_values not in (None, 1)):
            raise InvalidInputError("min_values and max_values need multiple=True.")
        if self.min_values > min(self._most, len(self.options)):
            raise InvalidInputError("min_values is more than max_values, or than the options.")

    @property
    def _most(self) -> int:
        return self.max_values or (len(self.options) if self.multiple else 1)

    def _offered(self, progress: Progress) -> Options | None:
        """None if the options changed since the follow-up, and its positions with them."""
        by_text = {option.text: option for option in self.options}
        if not by_text.keys() >= set(progress.options):
            return None
        return tuple(by_text[text] for text in progress.options) or self.options

    def _question_for(self, options: Options) -> str:
        return self.question if options == self.options else self._word("narrowed", options)

    def _ask_again(self, progress: Progress) -> Outcome:
        offered = self._offered(progress) or self.options
        return Outcome(self.name, Status.SIDE_QUESTION, None, offered, self._question_for(offered))

    def _read(self, inferer: ChoiceInferer, answer: str | None, progress: Progress) -> Outcome:
        offered = self._offered(progress)
        if offered is None:
            return self._ask(Status.UNCLEAR, self.options, None)
        if answer is None:
            return self._ask(Status.UNCLEAR, offered, None)
        asked = options_meant(answer, offered, self.options, self.multiple)
        if asked is None:
            return self._ask(Status.UNCLEAR, self.options, None)
        result = inferer.infer(self._question_for(asked)[:MAX_QUESTION_CHARACTERS], asked, answer)
        if not result.is_confident or set(result.labels) == {Label.UNCERTAIN}:
            return self._ask(Status.UNCLEAR, offered, result)
        labelled = list(zip(asked, result.labels, strict=True))
        chosen = tuple(option for option, label in labelled if label == Label.CHOSEN)
        if chosen:
            return self._settle(chosen, offered, result)
        left = tuple(
            each for each, label in labelled if label == Label.UNCERTAIN and each in offered
        )
        if len(left) >= max(self.min_values, 1):
            return self._ask(Status.NARROWED, left, result)
        if self.min_values == 0:
            return self._fill((), result)
        return self._ask(Status.DECLINED, self.options, result)

    def _settle(self, chosen: Options, offered: Options, result: ChoiceResult) -> Outcome:
        if len(result.options) > len(offered):
            # "Anything but X" does not bring back what an earlier reply ruled out.
            named = [
                option for option, span in zip(self.options, result.spans, strict=True) if span
            ]
            chosen = tuple(option for option in chosen if option in offered or option in named)
            if not chosen:
                return self._ask(Status.DECLINED, self.options, result)
        if len(chosen) < self.min_values:
            return self._ask(Status.UNCLEAR, offered, result, "too_few")
        if result.indifferent and self.first_if_indifferent:
            return self._fill(chosen[: max(self.min_values, 1)], result)
        if len(chosen) > self._most:
            return self._ask(
                Status.SEVERAL_FIT, chosen, result, "too_many" if self.multiple else None
            )
        if self.multiple and result.indifferent:
            return self._ask(Status.SEVERAL_FIT, chosen, result)
        if self.multiple and _by_elimination(result):
            return self._ask(Status.NARROWED, chosen, result)
        return self._fill(chosen, result)

    def _fill(self, chosen: Options, result: ChoiceResult) -> Outcome:
        values = [option.value for option in chosen]
        value = values if self.multiple else values[0]
        return Outcome(self.name, Status.FILLED, value, chosen, result=result)

    def _ask(
        self,
        status: Status,
        options: Options,
        result: ChoiceResult | None,
        occasion: str | None = None,
    ) -> Outcome:
        text = self._word(occasion or status.value, options)
        return Outcome(self.name, status, None, options, text, result=result)

    def _word(self, occasion: str, options: Sequence[Option]) -> str:
        if len(options) == 1:
            occasion = "only_one"
        elif self.multiple and occasion not in self.wording:
            occasion = _PLURAL.get(occasion, occasion)
        texts, declared = list(map(str, options)), list(map(str, self.options))
        return follow_up(
            occasion, self.wording, self.question, texts, self.min_values, self._most, declared
        )


def _by_elimination(result: ChoiceResult) -> bool:
    """Whether the one chosen option may be only what a refusal left.

    "No insurance" labels the other of two extras chosen, but does not order it. Nor does
    "I'm already covered", which names neither.
    """
    if len(result.labels) == 1 or len(result.chosen) != 1:
        return False
    if result.spans[result.labels.index(Label.CHOSEN)]:
        return False
    return len(result.labels) == 2 or any(result.spans)
