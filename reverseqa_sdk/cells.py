"""Read options and labels as people type them, and refuse what could mean two things."""

import ast
import json
import re
from contextlib import suppress
from functools import lru_cache
from typing import Any

from reverseqa_sdk.errors import InvalidInputError
from reverseqa_sdk.questions import Option, parse_question, plain_options
from reverseqa_sdk.results import Label
from reverseqa_sdk.text.normalise import normalise, without_full_stops

Options = tuple[str | Option, ...]
Labels = tuple[int, ...]

_YES = "yes|y|true|是|是的|对|同意|肯定"
_NO = "no|n|false|否|不|不是|不同意|否定"
_UNSURE = "unsure|uncertain|not sure|unclear|unknown|maybe|不确定|不清楚|不知道|未知"
_NONE = "none|neither|none of them|无|都不|都不要|都不选|都不是"
_ALL = "all|both|all of them|全部|全选|都要|都选|都是"
_NO_OPTIONS = {"", "-", "n/a", "nan", "null", "none", "无", "yes/no", "是/否"}


def _words(no: str, yes: str) -> dict[str, int]:
    groups = {Label.UNCHOSEN: no, Label.CHOSEN: yes, Label.UNCERTAIN: _UNSURE}
    return {word: int(label) for label, words in groups.items() for word in words.split("|")}


_YES_NO_WORDS, _CHOICE_WORDS = _words(_NO, _YES), _words(_NONE, _ALL)

_NUMBERS = re.compile(r"[\[(]? ?[012](\.0)?([ ,;|、]+[012](\.0)?)* ?[\])]?")
_LIST = re.compile(r"""\[\s*["'{].*|\[[^\[\]]*\]""", re.S)
_ENCLOSED = re.compile(r'[(（][^()（）]*[)）]|"[^"]*"|“[^“”]*”|《[^《》]*》')
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")


def read_options(given: Any) -> Options:
    """Options from a JSON value or a cell. There are none for a yes/no question."""
    return _options_in(given.strip()) if isinstance(given, str) else plain_options(given)


def is_blank(given: Any) -> bool:
    return given is None or given == [] or (isinstance(given, str) and not given.strip())


def read_labels(given: Any, options: Options) -> Labels:
    """One label for each option, from numbers, the chosen options' names, or a word."""
    if is_blank(given):
        raise InvalidInputError(
            f"The label is empty, which could mean unlabelled or nothing chosen. {_advice(options)}"
        )
    if not isinstance(given, list):
        return _labels_in(str(given).strip(), options)
    if all(isinstance(each, str) for each in given):
        return _named(given, options) or _labels_in("|".join(given), options)
    count = len(options) or 1
    if len(given) != count or not all(number in (0, 1, 2) for number in given):
        raise InvalidInputError(f"labels must be a list of {count}, each 0, 1 or 2.")
    return tuple(map(int, given))


@lru_cache(maxsize=4096)
def _options_in(cell: str) -> Options:
    if cell.casefold() in _NO_OPTIONS:
        return ()
    return plain_options(_listed(cell) if _LIST.fullmatch(cell) else _split(cell))


def _listed(cell: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(cell)
    # pandas writes a list as Python does. NumPy leaves out the commas, and Python would then
    # join the items into one.
    if not re.search(r"""["']\s+["']""", cell):
        with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            return ast.literal_eval(cell)
    raise InvalidInputError(
        f'{_shown(cell)} is not a JSON list. Write ["tea", "coffee"], or tea | coffee.'
    )


def _split(cell: str) -> list[str]:
    """Cut at the strongest separator in the cell, so that an item may hold the weaker ones."""
    exposed = _ENCLOSED.sub(lambda enclosed: "_" * len(enclosed[0]), cell)
    for separators, text in ("\r\n", cell), ("|｜", cell), (";；", exposed), ("、", exposed):
        if cuts := [found.start() for found in re.finditer(f"[{separators}]", text)]:
            break
    else:
        cuts = _separating_commas(cell, exposed)
    edges = zip([-1, *cuts], [*cuts, len(cell)], strict=True)
    items = (cell[start + 1 : end].strip() for start, end in edges)
    return [re.sub(r'^"([^"]+)"$', r"\1", item) for item in items if item]


def _separating_commas(cell: str, exposed: str) -> list[int]:
    spaced = re.search(r",\s|，", exposed)
    if spaced:
        exposed = _THOUSANDS.sub("_", exposed)
    if re.search(r",\S", exposed) if spaced else _THOUSANDS.search(exposed):
        raise InvalidInputError(
            f"Some commas in {_shown(cell)} may belong to an option. Separate options with |."
        )
    return [found.start() for found in re.finditer("[,，]", exposed)]


@lru_cache(maxsize=4096)
def _labels_in(cell: str, options: Options) -> Labels:
    count, text = len(options) or 1, _folded(cell)
    numbers: Labels = ()
    if _NUMBERS.fullmatch(text):
        numbers = tuple(map(int, re.findall(r"(?<!\.)\d", text)))
    named = _named([cell], options)
    if not named and _LIST.fullmatch(cell):
        return read_labels(list(numbers) or _listed(cell), options)
    if not named:
        items = _split(cell)
        # Nobody names an option twice, so 0, 1, 0 is numbers even where the options are digits.
        named = None if numbers and len(set(items)) < len(items) else _named(items, options)

    # A lone 0, 1 or 2 may be meant for every option, so it rivals an option of that name.
    coded = numbers * count if named and len(numbers) == 1 else numbers
    words = _YES_NO_WORDS if not options else _CHOICE_WORDS
    if (word := (_YES_NO_WORDS | words if count == 1 else words).get(text)) is not None:
        coded = (word,) * count
    if named and len(coded) == count and coded != named:
        picks = [str(option) for option, label in zip(options, named, strict=True) if label]
        raise InvalidInputError(
            f"The label {_shown(cell)} is ambiguous, as it also names an option. Write "
            f"{json.dumps(picks, ensure_ascii=False)} to choose that, or else {list(coded)}."
        )
    if named or len(coded) == count:
        return named or coded
    raise InvalidInputError(f"The label {_shown(cell)} does not fit. {_advice(options)}")


def _folded(text: str) -> str:
    folded = normalise(text).text
    return without_full_stops(folded) or folded


def _named(items: list[str], options: Options) -> Labels | None:
    """The labels that choose `items`, if each of them is an option's text or alias."""
    names = parse_question("", options).names
    chosen = set()
    for item in items:
        text = normalise(item).text
        places = [place for place, (own, *_) in enumerate(names) if text == own] or [
            place for place, known in enumerate(names) if text in known
        ]
        if len(places) > 1:
            raise InvalidInputError(
                f"The label {_shown(item)} is an alias of several options. Write the option's text."
            )
        if not places:
            return None
        chosen.add(places[0])
    return tuple(int(place in chosen) for place in range(len(options))) if chosen else None


def _advice(options: Options) -> str:
    if not options:
        return "With no options the question is yes/no: write yes, no or unsure (1, 0 or 2)."
    return (
        f"Write the chosen ones of {list(map(str, options))}; or none, all or unsure; "
        f"or {len(options)} numbers, each 0, 1 or 2."
    )


def _shown(cell: str) -> str:
    return repr(cell if len(cell) <= 80 else cell[:80] + "...")
