"""The follow-up questions, in English and Chinese."""

import re
from collections.abc import Mapping, Sequence

from reverseqa_sdk.errors import InvalidInputError
from reverseqa_sdk.text.language import is_chinese, join_options

_ENGLISH = {
    "unclear": "Sorry, I didn't catch that. Which should it be: {options}?",
    "narrowed": "All right. Which should it be: {options}?",
    "several_fit": "I need just one. Which should it be: {options}?",
    "declined": "I'm afraid that is all we have. Would one of these do: {options}?",
    "which_ones": "Which ones should it be: {options}?",
    "unclear_ones": "Sorry, I didn't catch that. Which ones should it be: {options}?",
    "too_many": "You can have up to {maximum}. Which ones should it be: {options}?",
    "too_few": "I need at least {minimum}. Which ones should it be: {options}?",
    "only_one": "Would you like {options}?",
    "confirm": "Sorry, I need a clear yes or no. {question}",
}
_CHINESE = {
    "unclear": "抱歉，我没听明白。请问您选{options}？",
    "narrowed": "好的。那您选{options}？",
    "several_fit": "只能选一项。请问您选{options}？",
    "declined": "抱歉，目前只有这些。请问您选{options}？",
    "which_ones": "请问您具体选哪几项：{options}？",
    "unclear_ones": "抱歉，我没听明白。请问您具体选哪几项：{options}？",
    "too_many": "最多可以选{maximum}项。请问您选哪几项：{options}？",
    "too_few": "至少需要选{minimum}项。请问您选哪几项：{options}？",
    "only_one": "那您要{options}吗？",
    "confirm": "抱歉，请明确回答是或否。{question}",
}
_FIELD = re.compile(r"\{(\w*)\}")
_FIELDS = ("question", "options", "minimum", "maximum")


def check_wording(wording: Mapping[str, str]) -> dict[str, str]:
    if not isinstance(wording, Mapping):
        raise InvalidInputError("wording must map occasions, such as 'unclear', to text.")
    for occasion, template in wording.items():
        if occasion not in _ENGLISH:
            raise InvalidInputError(
                f"Unknown wording {occasion!r}. Use one of {', '.join(_ENGLISH)}."
            )
        if not isinstance(template, str) or set(_FIELD.findall(template)) - set(_FIELDS):
            fields = ", ".join(f"{{{field}}}" for field in _FIELDS)
            raise InvalidInputError(f"The wording {occasion!r} must be text, with only {fields}.")
        if not template.strip():
            raise InvalidInputError(
                f"The wording {occasion!r} is blank. Remove it for the default."
            )
    return dict(wording)


def follow_up(
    occasion: str,
    replaced: Mapping[str, str],
    question: str,
    options: Sequence[str] = (),
    minimum: int = 1,
    maximum: int = 1,
    declared: Sequence[str] = (),
) -> str:
    """Word a follow-up in the language of `question`, unless the caller replaced the wording.

    `declared` holds all of the slot's options, so that the language holds as `options` shrinks.
    """
    chinese = is_chinese(question, declared or options)
    listed = join_options(options, chinese, "还是" if chinese else " or ")
    values = dict(zip(_FIELDS, (question, listed, str(minimum), str(maximum)), strict=True))
    template = replaced.get(occasion, (_CHINESE if chinese else _ENGLISH)[occasion])
    return _FIELD.sub(lambda field: values[field[1]], template)
