"""Turn the published AntNet workbooks (Mdata and Tdata) into rows."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from reverseqa_sdk.cells import read_labels
from reverseqa_sdk.errors import InvalidInputError
from reverseqa_sdk.questions import MAX_ANSWER_CHARACTERS, check_text, parse_question
from reverseqa_sdk.results import Label
from reverseqa_sdk.rows import Row
from reverseqa_sdk.tables import read_records

GROUP_OVERLAP = 0.6
MAX_QUESTIONS = 5_000  # every pair is compared; the published workbooks have far fewer

_COLUMNS = ("question_type", "question", "answer", "label")
_YES_NO, _CHOICE = "0", "1"
_EVERY_OPTION = {"all": Label.CHOSEN, "none_1": Label.UNCERTAIN, "none_2": Label.UNCHOSEN}
_JOINERS = re.compile("[，,、和]")
_UNTELLING = re.compile(r"[\W您你]")  # nearly every question has a "you", polite or not


class Imported(NamedTuple):
    rows: list[Row]
    repeats: int  # rows left out because an earlier one is the same
    skipped: list[str]  # the place of each other row that was left out, and why


class _Entry(NamedTuple):
    place: str
    question_type: str
    question: str
    answer: str
    label: str


def read_antnet(path: str | Path) -> Imported:
    entries, skipped = [], []
    for place, fields in read_records(path, _COLUMNS):
        cells = {name: "" if fields[name] is None else str(fields[name]) for name in _COLUMNS}
        if empty := [name for name, text in cells.items() if not text]:
            skipped.append(f"{place}: no {empty[0]}")
        else:
            entries.append(_Entry(place, **cells))

    labels_of = defaultdict(list)
    for entry in entries:
        if entry.question_type == _CHOICE and entry.label not in _EVERY_OPTION:
            labels_of[entry.question].append(entry.label)
    options = {question: _options(question, labels) for question, labels in labels_of.items()}
    questions = dict.fromkeys(entry.question for entry in entries)
    if len(questions) > MAX_QUESTIONS:
        raise InvalidInputError(f"{path} has over {MAX_QUESTIONS:,} questions, the limit.")
    groups = _groups(questions)

    rows = []
    for entry in entries:
        if entry.question_type == _CHOICE and entry.question not in options:
            skipped.append(f"{entry.place}: no label of its question names an option")
            continue
        try:
            rows.append(_row(entry, options.get(entry.question, ()), groups[entry.question]))
        except InvalidInputError as error:
            raise InvalidInputError(f"{entry.place}: {error}") from error
    first = {question: index for index, question in enumerate(questions)}
    distinct = sorted(dict.fromkeys(rows), key=lambda row: first[row.question])
    return Imported(distinct, len(rows) - len(distinct), skipped)


def _row(entry: _Entry, options: tuple[str, ...], group: str) -> Row:
    if entry.question_type == _YES_NO:
        options, labels = (), read_labels(entry.label, ())
    elif entry.question_type != _CHOICE:
        raise InvalidInputError(
            f"question_type is {entry.question_type!r}, and must be 0 (yes/no) or 1 (choice)."
        )
    elif entry.label in _EVERY_OPTION:
        labels = (int(_EVERY_OPTION[entry.label]),) * len(options)
    else:
        named = [entry.label] if entry.label in options else _parts(entry.label)
        labels = tuple(int(option in named) for option in options)
    parse_question(entry.question, options)
    answer = check_text("The answer", entry.answer, MAX_ANSWER_CHARACTERS)
    return Row(entry.question, options, answer, labels, group=group)


def _parts(label: str) -> list[str]:
    return [part.strip() for part in _JOINERS.split(label) if part.strip()]


def _options(question: str, labels: Sequence[str]) -> tuple[str, ...]:
    """A question's distinct labels, in the order in which it names them."""
    distinct = list(dict.fromkeys(labels))

    def names(label: str) -> list[str]:
        # 充满刺激和挑战 is one option, but 蛙泳、自由泳 is two if other labels have one without
        # the other. A label that opens with 和, as 和朋友 does, joins nothing.
        parts = _parts(label)
        apart = any(set(parts) & set(_parts(other)) for other in distinct if other != label)
        is_one = label in question and (len(parts) == 1 or not apart)
        return [label] if is_one or label.startswith("和") else parts

    found = sorted({name for label in distinct for name in names(label)})
    return tuple(sorted(found, key=lambda name: (name not in question, question.find(name))))


def _groups(questions: Iterable[str]) -> dict[str, str]:
    """A name for each question, shared by those whose character bigrams mostly overlap."""
    bigrams = {}
    for question in questions:
        text = _UNTELLING.sub("", question)
        bigrams[question] = {text[start : start + 2] for start in range(len(text) - 1)}
    members = {question: {question} for question in bigrams}
    for (one, ours), (other, theirs) in combinations(bigrams.items(), 2):
        shared = len(ours & theirs)
        if shared and shared / (len(ours) + len(theirs) - shared) >= GROUP_OVERLAP:
            joined = members[one] | members[other]
            members.update(dict.fromkeys(joined, joined))
    return {
        question: hashlib.sha256(min(group).encode()).hexdigest()[:10]
        for question, group in members.items()
    }
