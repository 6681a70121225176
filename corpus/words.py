"""Write the SDK's list of words that are no typos: python -m corpus.words"""

from collections import defaultdict
from importlib.resources import files

from transformers import AutoTokenizer

from reverseqa_sdk.text.pinyin import loose_sound
from reverseqa_sdk.text.spelling import WORDS

_CREDIT = (
    "# Written by corpus/words.py, from the vocabulary of google-bert/bert-base-uncased "
    "(Apache-2.0) and the place names of jieba (MIT licence)."
)


def english() -> list[str]:
    pieces = AutoTokenizer.from_pretrained("google-bert/bert-base-uncased").get_vocab()
    return [word for word in pieces if len(word) > 2 and word.isascii() and word.isalpha()]


def places() -> list[str]:
    """Chinese place names that sound like another."""
    sounds = defaultdict(set)
    for line in (files("jieba") / "dict.txt").read_text(encoding="utf-8").splitlines():
        word, _, part_of_speech = line.split()
        if part_of_speech == "ns" and len(word) > 1:
            sounds[tuple(map(loose_sound, word))].add(word)
    return [word for words in sounds.values() if len(words) > 1 for word in words]


if __name__ == "__main__":
    WORDS.write_text("\n".join([_CREDIT, *sorted(english() + places()), ""]), encoding="utf-8")
