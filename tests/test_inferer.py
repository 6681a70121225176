import asyncio
import json
import logging
import multiprocessing
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

import reverseqa_sdk
from reverseqa_sdk import (
    ChoiceInferer,
    InvalidInputError,
    Label,
    Option,
    ReverseQAError,
    Span,
    UnavailableError,
)
from reverseqa_sdk.decoding import shape_of

QUESTION, DRINKS = "What would you like to drink?", ["tea", "coffee", "juice"]
ITEMS = [
    (QUESTION, DRINKS, "coffee for me, thanks"),
    ("Book it?", None, "go ahead"),
    ("您要哪种？", ["茶", "咖啡"], "不要咖啡"),
    (QUESTION, DRINKS, "no juice"),
]


def test_a_result_gives_back_the_options_as_they_were_passed(inferer):
    business = Option("Business class", value="J", aliases=["biz"])
    result = inferer.infer("Which cabin?", ["Economy", business], "Put me in BIZ please")
    assert result.labels == (Label.UNCHOSEN, Label.CHOSEN)
    assert (result.chosen, result.rejected, result.uncertain) == ((business,), ("Economy",), ())
    assert result.spans == (None, Span(10, 13, "BIZ"))
    assert json.loads(json.dumps(result.to_dict()))["chosen"] == ["Business class"]
    assert repr(result).startswith("ChoiceResult(chosen=['Business class'], rejected=['Economy']")
    with pytest.raises(attrs.exceptions.FrozenInstanceError):
        result.confidence = 1


@pytest.mark.parametrize("options", [None, []])
def test_a_yes_no_question_has_one_label(inferer, options):
    assert inferer.infer("Book it?", options, "go ahead").labels == (Label.CHOSEN,)


@pytest.mark.parametrize("answer", ["", "  \n", "?!…", "。。。", "\x00\u200b", "\ud800"])
def test_a_reply_without_words_is_all_uncertain(inferer, answer):
    assert inferer.infer(QUESTION, DRINKS, answer).uncertain == tuple(DRINKS)
    assert inferer.infer("Book it?", None, answer).labels == (Label.UNCERTAIN,)


@given(st.text(st.characters(exclude_categories=()), max_size=40), st.sampled_from([None, DRINKS]))
def test_whatever_a_customer_types_gives_a_consistent_result(inferer, answer, options):
    result = inferer.infer(QUESTION, options, answer)
    assert shape_of(result.labels) is not None
    assert 0 <= result.confidence <= 1
    assert all(answer[span.start : span.end] == span.text for span in result.spans if span)


def test_an_alias_that_two_options_share_is_no_certain_pick(inferer):
    options = [Option("Visa", aliases=["card"]), Option("Mastercard", aliases=["card"])]
    result = inferer.infer("How will you pay?", options, "card")
    assert not (result.is_confident and len(result.chosen) == 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((QUESTION, "tea", "tea"), "must be a list"),
        ((QUESTION, {"tea", "coffee"}, "tea"), "must be a list"),
        ((QUESTION, ["tea", " "], "tea"), "blank"),
        ((QUESTION, ["tea", "TEA"], "tea"), "duplicate"),
        ((QUESTION, ["tea", 2], "tea"), "str or an Option"),
        ((QUESTION, DRINKS, None), "answer must be a str"),
        ((None, DRINKS, "tea"), "question must be a str"),
        ((QUESTION, DRINKS, "a" * 2001), "limit is 2,000"),
        ((QUESTION, [f"drink {n}" for n in range(101)], "tea"), "limit is 100"),
        ((QUESTION, ["a" * 301], "tea"), "limit is 300"),
    ],
)
def test_a_mistake_is_named(inferer, arguments, message):
    with pytest.raises(InvalidInputError, match=message) as caught:
        inferer.infer(*arguments)
    assert isinstance(caught.value, ValueError)
    assert isinstance(caught.value, ReverseQAError)


@pytest.mark.parametrize(
    "setting", [{"device": "gpu"}, {"threads": 0}, {"threshold": 90}, {"model_dir": 3}]
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(InvalidInputError, match=next(iter(setting))):
        ChoiceInferer(**setting)


def test_a_missing_gpu_is_an_error_and_no_silent_fallback():
    with pytest.raises(UnavailableError):
        ChoiceInferer(device="cuda:99")


def test_a_batch_names_its_bad_item(inferer):
    with pytest.raises(InvalidInputError, match="Item 1"):
        inferer.infer_batch([ITEMS[0], ("Book it?", "yes")])


def test_the_threshold_decides_what_is_confident():
    item = (QUESTION, DRINKS, "coffee I guess")
    assert ChoiceInferer(threshold=0).infer(*item).is_confident
    assert not ChoiceInferer(threshold=1).infer(*item).is_confident


def test_batches_threads_and_coroutines_equal_single_calls(inferer):
    expected = [inferer.infer(*item) for item in ITEMS]
    assert inferer.infer_batch(iter(ITEMS)) == expected
    assert [asyncio.run(inferer.ainfer(*item)) for item in ITEMS] == expected
    fresh = ChoiceInferer()
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda item: fresh.infer(*item), ITEMS * 10)) == expected * 10


def test_a_pickle_is_small_and_keeps_the_settings():
    stored = pickle.dumps(ChoiceInferer(threshold=0.5))
    assert len(stored) < 1000
    assert pickle.loads(stored).threshold == 0.5


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("threads", [1, 2])
def test_a_used_inferer_works_in_a_forked_child(threads):
    inferer = ChoiceInferer(threads=threads)
    expected = inferer.infer(*ITEMS[0])
    context = multiprocessing.get_context("fork")
    results = context.Queue()
    child = context.Process(target=lambda: results.put(inferer.infer(*ITEMS[0])), daemon=True)
    child.start()
    assert results.get(timeout=60) == expected
    child.join(60)
    assert child.exitcode == 0


def test_customer_text_reaches_no_log_or_repr(inferer, caplog, capfd):
    with caplog.at_level(logging.DEBUG):
        result = inferer.infer(QUESTION, DRINKS, "cofee, my pin is 7391")
    for text in (caplog.text, *capfd.readouterr(), repr(result)):
        assert "cofee" not in text
        assert "7391" not in text


def test_inference_imports_no_training_library():
    program = (
        "import sys, reverseqa_sdk\n"
        "assert 'onnxruntime' not in sys.modules\n"
        "reverseqa_sdk.ChoiceInferer().infer('要哪个？', ['茶', '咖啡'], '来杯茶')\n"
        "print(sorted({'torch', 'jieba', 'transformers'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"


def test_a_result_does_not_depend_on_threads_or_on_what_is_remembered(inferer, monkeypatch):
    items = [(f"{n % 7}. {q}", options, a) for n, (q, options, a) in enumerate(ITEMS * 12)]
    expected = inferer.infer_batch(items)
    assert ChoiceInferer(threads=3).infer_batch(items) == expected
    monkeypatch.setattr("reverseqa_sdk.reader._REMEMBERED_BYTES", 0)
    inferer.infer("A question that pushes out the rest?", None, "yes")
    assert len(inferer._model._readers) == 1
    assert [inferer.infer(*item) for item in items[:14]] == expected[:14]


def test_a_long_list_gives_the_same_chances_in_any_order(inferer):
    options = [f"{side} room on floor {n}" for side in ("Sea", "Garden") for n in range(11, 41)]
    forward, backward = (
        inferer.infer("Which room?", listed, "the garden room on floor 23 please")
        for listed in (options, options[::-1])
    )
    assert forward.chosen == backward.chosen == ("Garden room on floor 23",)
    assert forward.confidence == pytest.approx(backward.confidence, abs=0.01)


def test_importing_the_package_loads_no_library():
    code = "import sys, reverseqa_sdk; assert not {'numpy', 'attrs'} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", code], check=True)
    assert all(getattr(reverseqa_sdk, name).__name__ == name for name in reverseqa_sdk.__all__)
    assert not hasattr(reverseqa_sdk, "ChoiceInferrer")
