"""What a message does to a slot when it also asks something that the slot's knowledge answers."""

import attrs

from reverseqa_sdk.inferer import ChoiceInferer
from reverseqa_sdk.knowledge import Answer, Entry, FactBase
from reverseqa_sdk.knowledge.asking import is_request, nouns, split_message
from reverseqa_sdk.questions import Option
from reverseqa_sdk.results import Span
from reverseqa_sdk.slots.base import Slot
from reverseqa_sdk.slots.outcome import Outcome, Progress, Status
from reverseqa_sdk.text.normalise import normalise

_NARROWING = (Status.NARROWED, Status.SEVERAL_FIT)


def with_side_answer(
    slot: Slot, inferer: ChoiceInferer, text: str, progress: Progress, read: Outcome
) -> Outcome:
    """`read` is the outcome without knowledge, which stands if no question is answered."""
    if read.filled and _is_only(text, read.options):
        return read
    questions, statements = split_message(text)
    # A FAQ would take "no baggage" for its baggage question. Facts take "economy price" for one.
    sources = (each for each in slot.knowledge if questions or isinstance(each, FactBase))
    again = slot._ask_again(progress)
    answer = next(filter(None, (each.answer(text, again.options) for each in sources)), None)
    if answer is None:
        return read
    # A yes/no slot has no options, and always asks again: its yes may hang on the answer.
    if questions and statements and again.options:
        stated = slot._read(inferer, statements, progress)
        agreed = stated.filled and read.filled and stated.options == read.options
        # In "business class, how much is it?" the name may be only what the question is about.
        agreed = agreed and not any(span and span.text == statements for span in _spans(stated))
        if _chooses(stated) and (agreed or stated.status in _NARROWING):
            return attrs.evolve(read if agreed else stated, side_answer=answer)
    if is_request(questions) and _chooses(read) and _is_about(slot, read, answer, questions):
        return attrs.evolve(read, side_answer=answer)
    return attrs.evolve(again, result=read.result, side_answer=answer)


def _chooses(outcome: Outcome) -> bool:
    """Whether a reading fills or narrows by naming an option, and not from a mere "ok" or "no"."""
    named = any(_spans(outcome)) or bool(outcome.result and outcome.result.indifferent)
    return named and (outcome.filled or outcome.status in _NARROWING)


def _is_about(slot: Slot, read: Outcome, answer: Answer, request: str) -> bool:
    """Whether a request is for the option itself, unlike "can I get a refund in business?"."""
    entries = [each for each in answer.sources if isinstance(each, Entry)]
    if not read.options or len(entries) < len(answer.sources):
        return False
    topic = _nouns(*(question for entry in entries for question in entry.questions))
    named = _nouns(*(span.text for span in _spans(read) if span))
    return bool(named and named <= topic) or topic & _nouns(request) <= _nouns(slot.question)


def _nouns(*texts: str) -> set[str]:
    return set(nouns(normalise(" ".join(texts)).text))


def _spans(outcome: Outcome) -> tuple[Span | None, ...]:
    return outcome.result.spans if outcome.result else ()


def _is_only(text: str, options: tuple[Option, ...]) -> bool:
    """Whether the message is just an option, which may well read like a question."""
    names = (name for option in options for name in (option.text, *option.aliases))
    return normalise(text).text in (normalise(name).text for name in names)
