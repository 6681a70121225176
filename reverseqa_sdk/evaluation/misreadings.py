"""Put misread rows into words, and write them out for a spreadsheet."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from reverseqa_sdk.evaluation.intervals import Reading
from reverseqa_sdk.results import Label
from reverseqa_sdk.rows import Row
from reverseqa_sdk.tables import write_csv

_FIRST = ("question", "options", "answer", "labels", "labelled_as", "read_as", "confidence")


def in_words(row: Row, labels: Sequence[int]) -> str:
    """Labels for a person to read: "yes", "tea | milk" or "unsure: tea | milk"."""
    if not row.options:
        return ("no", "yes", "unsure")[labels[0]]
    if set(labels) == {Label.UNCERTAIN}:
        return "unsure"
    pairs = list(zip(map(str, row.options), labels, strict=True))
    chosen, unsure = (
        " | ".join(text for text, label in pairs if label == wanted)
        for wanted in (Label.CHOSEN, Label.UNCERTAIN)
    )
    return "; ".join(filter(None, [chosen, unsure and f"unsure: {unsure}"])) or "none"


def write_errors(path: str | Path, errors: Iterable[Reading]) -> None:
    """Write a CSV file, the most confident error first, that `read_rows` reads back."""
    records = []
    for row, result in sorted(errors, key=lambda reading: -reading[1].confidence):
        record = {
            name: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            for name, value in json.loads(row.to_json()).items()
        }
        record["labelled_as"] = in_words(row, row.labels)
        record["read_as"] = in_words(row, result.labels)
        record["confidence"] = f"{result.confidence:.3f}"
        records.append(record)
    header = [*_FIRST, *sorted({name for record in records for name in record} - {*_FIRST})]
    write_csv(path, header, ([record.get(name, "") for name in header] for record in records))
