import pytest
from hypothesis import given
from hypothesis import strategies as st

from reverseqa_sdk.runtime.folder import open_ucinet
from reverseqa_sdk.text.normalise import normalise
from reverseqa_sdk.text.tokenizer import END, PAD, START, UNKNOWN
from reverseqa_sdk.text.windows import split_windows

ANY_TEXT = st.text(st.characters(exclude_categories=()), max_size=60)


@pytest.fixture(scope="module")
def tokenizer():
    return open_ucinet(None).tokenizer


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("Café  CRÈME", "cafe creme"),
        ("Cafe\u0301", "cafe"),
        ("ＰＲＯ　Ｍａｘ，１２", "pro max,12"),
        ("經濟艙", "经济舱"),
        ("don’t", "don't"),
        ("te\u200ba", "tea"),
        (" a\x00b\ud800c\r\n", "a b c"),
        ("1️⃣", "1"),
    ],
)
def test_forms_that_mean_the_same_fold_together(text, folded):
    assert normalise(text).text == folded


@given(ANY_TEXT)
def test_each_folded_character_points_back_into_the_original(text):
    folded = normalise(text)
    assert len(folded.origins) == len(folded.text)
    assert list(folded.origins) == sorted(folded.origins)
    assert all(0 <= origin < len(text) for origin in folded.origins)
    assert folded.text == " ".join(folded.text.split())


@given(st.lists(ANY_TEXT | st.sampled_from(["</s>", "[SEP]", "<END>", "<START>", "<PAD>"])))
def test_no_text_spells_a_control_token(tokenizer, parts):
    assert not {START, PAD, END} & set(tokenizer(normalise("".join(parts)).text).ids)


@pytest.mark.parametrize("word", ["zyzzyvaqx", "鳕鱼堡", "👍", "20481"])
def test_an_unseen_word_is_spelled_out(tokenizer, word):
    assert UNKNOWN not in tokenizer(word).ids


@given(
    st.lists(
        st.sampled_from(["hello ", "there. ", "好的", "。", "，", "xqzj", "3.5 "]),
        min_size=1,
        max_size=300,
    )
)
def test_windows_keep_every_character_and_stay_short(tokenizer, parts):
    text = normalise("".join(parts)).text
    windows = list(split_windows(text, tokenizer(text), 0))
    assert "".join(windows).replace(" ", "") == text.replace(" ", "")
    assert max(len(tokenizer(window).ids) for window in windows) <= 32 + 2
