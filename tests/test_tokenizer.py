from hypothesis import given
from hypothesis import strategies as st

from reverseqa_sdk.runtime.folder import open_ucinet
from reverseqa_sdk.text.normalise import normalise

TOKENIZER = open_ucinet(None).tokenizer


@given(st.lists(st.sampled_from(["tea", " ", "咖啡", "🧃", "чай", "</s>"]) | st.text(max_size=3)))
def test_the_spans_of_the_pieces_spell_out_the_text(parts):
    text = normalise("".join(parts)).text
    pieces = [text[start:end] for start, end in TOKENIZER(text).spans]
    assert all(pieces)
    assert "".join(pieces) == text.replace(" ", "")
