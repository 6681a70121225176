import pytest
from pypinyin import lazy_pinyin

from corpus.sources import LANGUAGES, apply_code, domain_scenes, written_rows
from reverseqa_sdk.decoding import shape_of
from reverseqa_sdk.questions import parse_question
from reverseqa_sdk.rows import Row
from reverseqa_sdk.text.pinyin import pinyin

pytest.importorskip("jieba", reason="needs the train extra")

from corpus import public
from corpus.compose import Composer


@pytest.mark.parametrize(
    ("code", "count", "labels", "indifferent"),
    [
        ("+1,3", 3, (1, 0, 1), False),
        ("-1", 3, (0, 2, 2), False),
        ("-1", 2, (0, 1), False),
        ("x2", 3, (1, 0, 1), False),
        ("~x2", 3, (1, 0, 1), True),
        ("any", 2, (1, 1), True),
        ("no", 0, (0,), False),
    ],
)
def test_codes_follow_the_label_rules(code, count, labels, indifferent):
    assert apply_code(code, count) == (labels, indifferent)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_row_is_one_that_the_inferer_could_return(language):
    composer = Composer(language, "train", 0)
    scenes = composer.choices + composer.confirmations
    for row in [*written_rows(scenes), *composer.framed_choices(200)]:
        parse_question(row.question, row.options)
        assert len(row.labels) == (len(row.options) or 1)
        assert shape_of(row.labels) is not None, row


def test_the_same_seed_composes_the_same_rows():
    first, again, other = (list(Composer("zh", "dev", n).framed_choices(20)) for n in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("language", LANGUAGES)
def test_dev_frames_and_scenes_are_not_trained_on(language):
    train, dev = Composer(language, "train", 0), Composer(language, "dev", 0)
    assert not set(train.frames["reject"]) & set(dev.frames["reject"])
    assert dev.choices
    assert not any(scene in dev.choices for scene in domain_scenes(language, "choice", "train"))


def test_amendments_labelled_yes_are_dropped_and_side_questions_kept():
    replies = ["Yes, but for three people.", "Yes, but what does it cost?"]
    kept = public.without_amendments([Row("Book it?", (), text, (1,)) for text in replies])
    assert [row.answer for row in kept] == replies[1:]


def test_the_table_of_pinyin_gives_the_librarys_readings():
    common = [chr(point) for point in range(0x4E00, 0x9FA6, 7)]
    same = [pinyin(character) == lazy_pinyin(character)[0] for character in common]
    assert sum(same) > 0.99 * len(same)  # a later pypinyin may correct a few
