"""Which list a reply to a narrowed question is about: the shorter one, or the whole one."""

import re
from functools import lru_cache

from reverseqa_sdk.questions import Option, parse_question
from reverseqa_sdk.text.mention import Kind, Mention
from reverseqa_sdk.text.mentions import MentionFinder
from reverseqa_sdk.text.normalise import normalise, without_full_stops
from reverseqa_sdk.text.numerals import NUMBER, read_number

Options = tuple[Option, ...]
_PLACES = (Kind.POSITION, Kind.INDEX)
_finder = lru_cache(maxsize=64)(MentionFinder)


def options_meant(answer: str, offered: Options, every: Options, multiple: bool) -> Options | None:
    """The options to read `answer` against, or None where either list could misread it.

    Positions count in `offered`, but a customer may go back to a ruled-out option by its name.
    """
    if offered == every:
        return offered
    text = normalise(answer).text
    mentions = _finder(parse_question("", every).names).find(text)
    places = {(m.start, m.end) for m in mentions if _may_be_place(m, text, len(offered))}
    # A bare "9" is an hour of the morning, but it does not bring the morning back.
    naming = [m for m in mentions if m.kind not in _PLACES and _bare_number(m, text) is None]
    still_offered = {(m.start, m.end) for m in naming if every[m.option] in offered}
    ruled_out = [m for m in naming if (m.start, m.end) not in still_offered]
    if not ruled_out:
        return offered
    whole_names = {(m.start, m.end) for m in ruled_out if m.kind == Kind.NAME}
    if (0, len(without_full_stops(text))) in whole_names:
        return every
    if whole_names & places:
        # "Option 1, please", once the option called "Option 1" is no longer the first.
        return None
    if multiple and (places or len(offered) == 1):
        # "The first, and insurance too" or "yes, and insurance": each list would lose a half.
        return None if any((m.start, m.end) not in places for m in ruled_out) else offered
    return offered if places else every


def _may_be_place(mention: Mention, text: str, count: int) -> bool:
    return mention.kind in _PLACES or _bare_number(mention, text) in range(1, count + 1)


def _bare_number(mention: Mention, text: str) -> float | None:
    said = text[mention.start : mention.end]
    return (
        read_number(said) if mention.kind == Kind.QUANTITY and re.fullmatch(NUMBER, said) else None
    )
