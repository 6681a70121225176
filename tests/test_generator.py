import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.sources import acceptance_rows
from reverseqa_sdk import AnswerGenerator, GenerationError, InvalidInputError, ModelError, Option
from reverseqa_sdk.cli import main
from reverseqa_sdk.decoding import shape_of
from reverseqa_sdk.generation.augmenting import typical_labels
from reverseqa_sdk.generation.placeholders import Cast
from reverseqa_sdk.rows import read_rows
from reverseqa_sdk.runtime.folder import BUNDLED
from reverseqa_sdk.text.normalise import has_han

QUESTIONS = [
    ("Which tiles do you want?", ["Zellige", Option("Terrazzo", value=2), "Slate"]),
    ("您想种哪种花？", ["绣球", "芍药"]),
    ("Shall I order the tiles?", None),
    ("要帮您下单吗？", []),
]
TILES = QUESTIONS[0]


@pytest.mark.parametrize(("question", "options"), QUESTIONS)
def test_a_reply_means_its_labels_in_the_questions_language(inferer, question, options):
    generator = AnswerGenerator(question, options, seed=0)
    for labels in typical_labels(len(options or ())):
        text = generator.sample(labels)
        assert inferer.infer(question, options, text).labels == labels
        assert has_han(text) == has_han(question)


def test_most_candidates_mean_their_labels_before_the_check(inferer):
    right = []
    for seed, row in enumerate(acceptance_rows()[::8]):
        text = AnswerGenerator(row.question, row.options, seed=seed).sample(row.labels, check=False)
        assert not re.search(r"<\w+>|(\b[a-z]+ )\1\1|([^\W\d]{2,4})\2\2", text)
        right.append(inferer.infer(row.question, row.options, text).labels == row.labels)
    assert sum(right) >= 0.8 * len(right)


def test_the_same_seed_gives_the_same_text():
    first, again, other = (
        AnswerGenerator(*TILES, seed=seed).sample_many([0, 1, 0], 8) for seed in (1, 1, 2)
    )
    assert first == again != other
    assert len(set(first)) == 8


@pytest.mark.parametrize(("question", "options"), QUESTIONS[:2])
def test_styles_differ_and_live_up_to_their_names(question, options):
    generator, labels = AnswerGenerator(question, options, seed=0), [1, 0, 0][: len(options)]
    assert [style.id for style in generator.styles] == list(range(10))
    assert all(style.examples for style in generator.styles)
    texts = {style.name: generator.sample(labels, style.name) for style in generator.styles}
    assert len(set(texts.values())) >= 6
    assert re.search("(?i)please|pls|thank|请|谢|麻烦|不好意思", texts["polite"])
    assert any(str(option) in texts["contrasting"] for option in options[1:])
    assert len(texts["terse"]) < len(texts["wordy"])


def test_a_style_is_given_by_id_name_or_itself():
    style = AnswerGenerator(*TILES).styles[3]
    ways = style, style.id, style.name
    assert len({AnswerGenerator(*TILES, seed=0).sample([1, 0, 0], way) for way in ways}) == 1


def test_many_picks_from_a_long_list_are_all_named():
    options = "Oslo Lima Cairo Delhi Tokyo Quito Accra Hanoi Perth Dakar Sofia Minsk".split()
    text = AnswerGenerator("Which cities?", options, seed=0).sample([1] * 5 + [0] * 7)
    assert all(name in text for name in options[:5]) or all(name in text for name in options[5:])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([0, 1],), "length 3"),
        (([0, 1, 3],), "0, 1 or 2"),
        (("010",), "length 3"),
        ((1,), "length 3"),
        (([1, 2, 2],), "label rules"),
        (([0, 1, 0], "shouty"), "Unknown style 'shouty'.*polite"),
        (([0, 1, 0], 10), "Unknown style"),
        (([0, 1, 0], -1), "Unknown style"),
    ],
)
def test_a_bad_request_is_named(arguments, message):
    with pytest.raises(InvalidInputError, match=message):
        AnswerGenerator(*TILES).sample(*arguments)


@pytest.mark.parametrize("setting", [{"seed": -1}, {"temperature": "hot"}, {"device": "gpu"}])
def test_a_bad_setting_is_named(setting):
    with pytest.raises(InvalidInputError, match=next(iter(setting))):
        AnswerGenerator(*TILES, **setting)


def test_an_inferers_folder_is_no_generator():
    with pytest.raises(ModelError, match="ucinet"):
        AnswerGenerator(*TILES, BUNDLED / "ucinet")


def test_text_that_is_read_differently_is_never_returned(scripted):
    with pytest.raises(GenerationError, match="Found 0 of 1"):
        AnswerGenerator(*TILES, inferer=scripted).sample([0, 1, 0])


def test_too_few_different_replies_raise_with_those_found():
    with pytest.raises(GenerationError, match="Found 1 of 2") as caught:
        AnswerGenerator("Book it?", temperature=0).sample_many([1], 2, "polite")
    assert len(caught.value.found) == 1


@pytest.mark.parametrize(
    ("labels", "words", "options", "text"),
    [
        ((0, 1), "not <0a> , i'd like <1a> . thanks", "tea|iPad", "Not tea, I'd like iPad. Thanks"),
        ((0, 1), "the <1a>", "Ritz|The Savoy", "The Savoy"),
        ((0, 1), "the <place> one", "x|y", "The second one"),
        ((1, 1, 1, 1, 0), "<1a> , <1b> and <1c>", "p|q|r|s|t", "p, s, q and r"),
        ((1, 0), "要 <1a> , 行 吗 ?", "a,b?|茶", "要a,b?，行吗？"),
    ],
)
def test_placeholders_are_filled_with_the_options_as_they_are(labels, words, options, text):
    cast = Cast(labels, range(len(labels)))
    assert cast.fill(words.split(), options.split("|"), has_han(words)) == text


@settings(max_examples=40)
@given(
    st.lists(st.integers(0, 2), min_size=1, max_size=12).filter(lambda n: shape_of(n) is not None)
)
def test_any_allowed_labels_give_a_filled_reply(labels):
    options = [f"{{{n}}} <1a> \\1" for n in range(len(labels))]
    text = AnswerGenerator("Which?", options, seed=0).sample(labels, check=False)
    for option in options:
        text = text.replace(option, "")
    assert not set("<>{}") & set(text)


def test_the_bundled_generator_keeps_to_its_share_of_the_wheel():
    assert sum(file.stat().st_size for file in (BUNDLED / "sagnet").iterdir()) <= 10e6


def test_generate_prints_rows_that_can_be_read_back(tmp_path, capsys):
    command = ["generate", "-q", "Tea or coffee?", "-o", "tea", "coffee", "-l", "0", "1", "-n", "3"]
    assert main([*command, "--style", "2", "--json"]) == 0
    (tmp_path / "rows.jsonl").write_text(capsys.readouterr().out, encoding="utf-8")
    rows = read_rows(tmp_path / "rows.jsonl")
    assert [(row.labels, row.generated) for row in rows] == [((0, 1), True)] * 3
    assert main(["generate", "--styles"]) == 0
    assert "polite" in capsys.readouterr().out
    assert main(["generate", "-q", "Book it?"]) == 2


def test_augment_marks_its_rows_and_covers_a_bare_question(tmp_path):
    given = [
        {"question": "Tea or coffee?", "options": ["tea", "coffee"], "labels": [0, 1]},
        {"question": "要预订吗？", "options": []},
    ]
    source, out = tmp_path / "in.jsonl", tmp_path / "out.jsonl"
    source.write_text("\n".join(map(json.dumps, given)))
    assert main(["augment", str(source), "--out", str(out), "-n", "2"]) == 0
    rows = read_rows(out)
    assert [row.labels for row in rows[::2]] == [(0, 1), (0,), (1,), (2,)]
    assert all(row.generated for row in rows)
    assert len({row.answer for row in rows}) == 8
    assert main(["augment", str(source), "--out", str(source)]) == 2
