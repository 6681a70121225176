import pickle
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.side_questions import small_figures
from reverseqa_sdk import InvalidInputError
from reverseqa_sdk.knowledge import Entry, Faq

ENTRIES = [
    Entry(["How much baggage can I bring?", "What is the baggage allowance?"], "23 kg."),
    Entry("Can I bring my pet?", "Small pets only."),
    Entry(["可以退票吗？", "退票怎么办理？"], "可以。"),
]
FAQ, UNGUARDED = Faq(ENTRIES), Faq(ENTRIES, threshold=0)


@pytest.mark.parametrize(
    ("question", "entry"),
    [
        ("what's the luggage allowance", 0),
        ("HOW MUCH BAGGAGE CAN I BRING", 0),
        ("The blue seat by the window, thanks. Can I bring pets?", 1),
        ("请问能退票吗", 2),
        ("怎麼退票？", 2),
    ],
)
def test_a_question_in_other_words_gets_its_entry(question, entry):
    answer = FAQ.answer(question)
    assert (answer.text, answer.sources) == (ENTRIES[entry].answer, (ENTRIES[entry],))


@pytest.mark.parametrize("faq", [FAQ, *(Faq([entry]) for entry in ENTRIES)])
@pytest.mark.parametrize(
    "question",
    ["can I bring my bike?", "how much?", "can I?", "可以改名吗？", "who won?", "morning", "", "?"],
)
def test_a_near_miss_or_another_topic_gets_no_answer(faq, question):
    assert faq.answer(question) is None


def test_the_default_threshold_suits_small_faqs():
    found = small_figures([20])
    assert found["answered rightly"] >= 40
    assert found["wrong: near"] <= 8
    assert max(found["wrong: in"], found["wrong: other"]) <= 1


def bag_of_words(texts):
    vectors = np.zeros((len(texts), 512))
    for vector, text in zip(vectors, texts, strict=True):
        for word in text.lower().strip("?").split():
            vector[zlib.crc32(word.encode()) % 512] += 1
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@pytest.mark.parametrize("question", ["so can I bring my pet", "is it raining?", "baggage"])
def test_an_embedder_whose_cosines_are_all_high_gives_the_same_scores(question):
    def crowded(texts):  # every cosine is at least 0.9
        return 50 * np.pad(bag_of_words(texts), [(0, 0), (0, 1)], constant_values=3)

    plain, high = (Faq(ENTRIES, embed=each, threshold=0) for each in (bag_of_words, crowded))
    assert high.answer(question).score == pytest.approx(plain.answer(question).score, abs=0.01)


def test_the_callers_embedder_decides_what_is_alike():
    def embed(texts):
        return bag_of_words([text.replace("Fido", "Can I bring my pet?") for text in texts])

    assert Faq(ENTRIES, embed=embed, threshold=0).answer("Fido").text == "Small pets only."


@given(st.text(max_size=40) | st.text("行李退票 petbag?,\ud800𠀀", max_size=12))
def test_any_text_gets_a_stored_answer_with_a_score(text):
    answer = UNGUARDED.answer(text)
    assert answer.text == answer.sources[0].answer
    assert answer.sources[0] in ENTRIES
    assert 0 <= answer.score <= 1


def test_a_pickled_faq_gives_the_same_answer():
    assert pickle.loads(pickle.dumps(FAQ)).answer("能退票吗") == FAQ.answer("能退票吗") is not None


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("faq.jsonl", '{"questions": ["Wifi?", "Internet?"], "answer": "007"}'),
        ("faq.csv", "Question,Answer\nWifi?,007\nInternet?,007\n"),
        ("faq.csv", "答案;问题\n007;Wifi?\n007;Internet?\n007;Wifi?\n"),
    ],
)
def test_rows_with_one_answer_load_as_one_entry(tmp_path, name, content):
    (tmp_path / name).write_text(content, encoding="utf-8")
    assert Faq.load(tmp_path / name).entries == (Entry(["Wifi?", "Internet?"], "007"),)


def test_a_blank_answer_is_refused_with_its_row(tmp_path):
    (tmp_path / "faq.csv").write_text("question,answer\nWifi?,Yes\nInternet?,\n")
    with pytest.raises(InvalidInputError, match="row 3: The answer is blank"):
        Faq.load(tmp_path / "faq.csv")


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: Faq([]), "from 1 to"),
        (lambda: Faq("faq.csv"), "must be a list"),
        (lambda: Faq([("Wifi?", "Yes")]), "must be an Entry"),
        (lambda: Faq([Entry("Wifi?", "Yes"), Entry("wifi", "No")]), "two answers"),
        (lambda: Faq([Entry(["Wifi?"] * 1000, "Yes")] * 11), "up to 10,000"),
        (lambda: Faq(ENTRIES, threshold=70), "threshold"),
        (lambda: Faq(ENTRIES, embed="minilm"), "embed must be a function"),
        (lambda: Faq(ENTRIES, embed=lambda texts: [[1.0]]), "one vector"),
        (lambda: Faq(ENTRIES, embed=lambda texts: [[np.nan]] * len(texts)), "finite"),
        (lambda: Faq.load("no such file.csv"), "cannot be read"),
        (lambda: Entry("?", "Yes"), "no words"),
        (lambda: FAQ.answer("a" * 2001), "the limit is 2,000"),
        (lambda: FAQ.answer(None), "must be a str"),
    ],
)
def test_a_mistake_is_refused(mistake, message):
    with pytest.raises(InvalidInputError, match=message):
        mistake()
