import json
import random
import shutil
from html.parser import HTMLParser
from pathlib import Path

import attrs
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reverseqa_sdk import ChoiceResult, InvalidInputError, Label, Option
from reverseqa_sdk.cli import main
from reverseqa_sdk.evaluation import Evaluation, evaluate, write_errors, write_report
from reverseqa_sdk.rows import Row, read_rows, write_rows
from reverseqa_sdk.training.metrics import measure

SAMPLE = Path(__file__).parent.parent / "examples" / "replies.csv"


def scored(readings):
    """An evaluation of (row, the labels read, confidence)."""
    results = [
        ChoiceResult(row.options, tuple(map(Label, labels)), (), (), sure, sure >= 0.9, False)
        for row, labels, sure in readings
    ]
    return Evaluation(tuple(row for row, _, _ in readings), tuple(results), 0.9)


def yes_no(*batches):
    """An evaluation of (how many, whether right, confidence), each reply to its own question."""
    replies = [(right, sure) for count, right, sure in batches for _ in range(count)]
    return scored(
        [(Row(f"q{n}", (), "a", (1,)), (right,), sure) for n, (right, sure) in enumerate(replies)]
    )


def mixed_question(generator, question):
    options = generator.choice([(), ("a", "b")])
    for _ in range(generator.randint(1, 6)):
        true = tuple(generator.randrange(3) for _ in options or [0])
        read = true if generator.random() < 0.5 else (generator.randrange(3),) * len(true)
        yield Row(question, options, "a", true), read, generator.uniform(0.8, 1)


def test_intervals_agree_with_measuring_each_resample_afresh():
    generator = random.Random(0)
    questions = [list(mixed_question(generator, f"q{n}")) for n in range(40)]
    samples = []
    for _ in range(400):
        resample = scored(
            [
                (attrs.evolve(row, question=str(place)), read, sure)
                for place, question in enumerate(generator.choices(questions, k=len(questions)))
                for row, read, sure in question
            ]
        )
        samples.append(measure(resample.rows, resample.results))
    intervals = scored([reading for question in questions for reading in question]).intervals()
    assert intervals.keys() == samples[0].keys()
    for name, interval in intervals.items():
        expected = np.percentile([sample[name] for sample in samples], [2.5, 97.5])
        # Both are random estimates, whose noise grows with the interval's width.
        assert list(interval) == pytest.approx(expected, abs=0.12 * np.ptp(expected)), name


def test_intervals_collapse_on_the_figures_when_every_question_is_alike():
    pattern = [((0,), (1,), 0.95), ((0,), (0,), 0.95), ((1,), (1,), 0.6), ((2,), (0,), 0.95)]
    rows = [(Row(f"q{n}", (), "a", true), *read) for n in range(6) for true, *read in pattern]
    evaluation = scored(rows)
    expected = {name: pytest.approx((value, value)) for name, value in evaluation.figures().items()}
    assert evaluation.intervals() == expected


def test_groups_are_resampled_whole_and_row_order_is_of_no_account():
    def exact(size, order=1):
        rows = [(Row(f"q{n}", (), "a", (1,), group=f"g{n // size}"), n < 100) for n in range(200)]
        return scored([(row, (right,), 1) for row, right in rows[::order]]).intervals().get("exact")

    assert exact(20).low < 35 < exact(1).low < 50
    assert exact(20, order=-1) == exact(20)
    assert exact(50) is None


@pytest.mark.parametrize(
    ("batches", "verdict", "threshold", "shown"),
    [
        ([(100, True, 0.95), (50, False, 0.7)], "reached", 0.71, "Suggested threshold: 0.71"),
        ([(52, True, 0.95), (9, True, 0.5)], "reached", 0.51, "Suggested threshold: 0.51"),
        ([(51, True, 0.95)], "too_few_rows", None, "52 confident replies"),
        ([(90, True, 0.999), (10, False, 0.999)], "not_reached", None, "No threshold reaches"),
        ([(99, True, 0.2)], "not_reached", None, "No threshold reaches"),
    ],
)
def test_a_threshold_is_suggested_only_if_the_rows_show_it(
    tmp_path, batches, verdict, threshold, shown
):
    evaluation = yes_no(*batches)
    suggestion = evaluation.suggest_threshold()
    assert (suggestion.verdict, suggestion.threshold) == (verdict, threshold)
    write_report(tmp_path / "page.html", {"logs": evaluation})
    assert shown in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_confusion_has_a_line_for_each_true_label_and_errors_start_with_the_surest():
    evaluation = yes_no((1, False, 0.6), (3, True, 0.9), (1, False, 0.8))
    assert evaluation.confusion() == [[0, 0, 0], [2, 3, 0], [0, 0, 0]]
    assert [row.question for row, _ in evaluation.errors()] == ["q4", "q0"]


def test_customer_text_stays_text_on_a_page_that_loads_nothing(tmp_path):
    markup = '"><script>alert(1)</script><img src=x>{{ 7 * 7 }}茶'
    row = Row(markup, (markup, "b"), markup + "\ud800", (1, 0))
    write_report(tmp_path / "page.html", {markup: scored([(row, (2, 2), 1)])}, model=markup)
    tags, attributes, texts = set(), set(), []

    class Page(HTMLParser):
        def handle_starttag(self, tag, pairs):
            tags.add(tag)
            attributes.update(dict(pairs))

        def handle_data(self, text):
            texts.append(text)

    Page().feed((tmp_path / "page.html").read_text(encoding="utf-8"))
    assert "svg" in tags
    assert not tags & {"script", "img", "link"}
    assert not attributes & {"src", "href"}
    assert "".join(texts).count(markup) == 6


TEXT = st.text("=+-@'\",;|\t\n a茶1").map(str.strip)


@settings(max_examples=40)
@given(TEXT.filter(bool), TEXT, st.sampled_from([None, True, False]))
def test_the_errors_file_reads_back_to_the_same_rows(tmp_path_factory, text, answer, indifferent):
    rows = [
        Row(text, (text, Option("b", 3, ["c"])), answer, (1, 2), indifferent, text, group=text),
        Row(text, (), answer, (1,), teacher=(0.1, 0.8, 0.1), generated=True),
    ]
    path = tmp_path_factory.getbasetemp() / "errors.csv"
    write_errors(path, scored([(rows[1], (0,), 0.7), (rows[0], (0, 0), 0.8)]).readings)
    assert read_rows(path) == rows
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")


@pytest.mark.parametrize("rows", [[], [Row("q", ("a", "b"), "a")], [("q", (), "a", (1,))]])
def test_rows_without_labels_are_refused(rows):
    with pytest.raises(InvalidInputError):
        evaluate(rows)


def test_the_command_prints_what_python_gives_whatever_the_format(tmp_path, capsys, inferer):
    write_rows(tmp_path / "rows.jsonl", read_rows(SAMPLE)[::-1])
    page, errors = tmp_path / "new" / "page.html", tmp_path / "errors.csv"
    files = [str(SAMPLE), str(tmp_path / "rows.jsonl")]
    assert main(["evaluate", *files, "--json", "--report", str(page), "--errors", str(errors)]) == 0
    printed, evaluation = capsys.readouterr(), evaluate(SAMPLE, inferer)
    expected = [{"rows": 24, **evaluation.figures(), "file": name} for name in files]
    assert list(map(json.loads, printed.out.splitlines())) == expected
    assert "24 of 24 rows in" in printed.err
    assert page.read_text(encoding="utf-8").count("<section>") == 2
    assert len(errors.read_bytes().splitlines()) == 1 + 2 * len(evaluation.errors())


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--errors", "sub/../logs.csv"], "is an input file"),
        (["--report", "other.csv"], "ending in .html"),
        (["--target", "95"], "between 0 and 1"),
    ],
)
def test_a_slip_in_the_command_harms_no_file(tmp_path, monkeypatch, capsys, flags, message):
    monkeypatch.chdir(tmp_path)
    Path("sub").mkdir()
    copies = [Path(shutil.copy(SAMPLE, name)) for name in ("logs.csv", "other.csv")]
    assert main(["evaluate", "logs.csv", *flags]) == 2
    assert message in capsys.readouterr().err
    assert [copy.read_bytes() for copy in copies] == [SAMPLE.read_bytes()] * 2
