"""The ways in which a customer refers to an option: by name, in part, by position, with typos."""

import random
import string
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import cn2an
import jieba
from pypinyin import lazy_pinyin

from reverseqa_sdk.text.normalise import has_han
from reverseqa_sdk.text.numerals import CARDINALS, ORDINALS
from reverseqa_sdk.text.pinyin import pinyin


def by_position(place: int, count: int, language: str, style: int) -> str:
    """One `style` number gives matching references for all the options of a reply."""
    number = place + 1
    if language == "zh":
        word = cn2an.an2cn(number)
        forms = [f"第{word}个"] * 4 + [
            f"第{number}个",
            f"第{word}种",
            f"第{word}项",
            f"选项{number}",
        ]
        from_end = ["最后一个", "最后那个", "最后的"], ["倒数第二个"], ["中间那个", "中间的"]
        pair = ["前者", "前面那个", "前一个"], ["后者", "后面那个", "后一个"]
    else:
        forms = [f"option {number}", f"number {number}", f"#{number}"]
        if number < len(ORDINALS):
            word = ORDINALS[number]
            digits = f"{number}{word[-2:]}"
            forms += [f"the {word} one", f"the {word} one", f"the {word}", f"the {word} option"]
            forms += [f"the {digits} one", word, f"option {CARDINALS[number]}"]
        from_end = (
            ["the last one", "the last", "the last option", "the bottom one"],
            ["the second to last", "the second last one"],
            ["the middle one", "the one in the middle"],
        )
        pair = ["the former", "the top one"], ["the latter"]
    forms += [str(number)] * 3
    if count <= 8:
        forms += [string.ascii_uppercase[place]] * 2
    relative = pair[place] if count == 2 and style % 5 == 0 else None
    if number == count and style % 3:
        relative = relative or from_end[0]
    elif number == count - 1 > 2 and style % 4 == 0:
        relative = from_end[1]
    elif number * 2 == count + 1 and style % 4 == 0:
        relative = from_end[2]
    forms = relative or forms
    return forms[style // 60 % len(forms)]


def by_stretch(count: int, language: str, generator: random.Random) -> tuple[str, list[int]]:
    """A reference to several neighbouring options at once, and their places."""
    size = generator.randint(2, min(count - 1, 4))
    word = "两三四"[size - 2] if language == "zh" else CARDINALS[size]
    head, tail, through = (
        ("前{}个", "后{}个", "1到{}")
        if language == "zh"
        else ("the first {}", "the last {}", "1-{}")
    )
    if generator.random() < 0.4:
        return tail.format(word), list(range(count - size, count))
    return generator.choice([head.format(word)] * 3 + [through.format(size)]), list(range(size))


def by_part(name: str, others: Sequence[str], generator: random.Random) -> str:
    """Some of the name's words, which no other option has all of; or else the whole name."""
    chinese = has_han(name)
    words = jieba.lcut(name) if chinese else name.split()
    words = [word for word in (each.strip(" ()（）,，:：-") for each in words) if word]
    for _ in range(6 if len(words) > 1 else 0):
        if len(words) > 3 and generator.random() < 0.6:
            kept = [word for word in words if generator.random() < 0.75]
        else:
            size = generator.randrange(1, len(words))
            kept = words[:size] if generator.random() < 0.7 else words[-size:]
        part = ("" if chinese else " ").join(kept)
        ambiguous = any(all(word.lower() in other.lower() for word in kept) for other in others)
        # Dropping a negation or a bound would change the meaning.
        essential = (set(words) - set(kept)) & _MEANING_BEARERS or part.lower() in _TOO_WEAK
        if len(part) > (1 if chinese else 2) and not ambiguous and not essential:
            frames = ["{}", "{}", "{}的", "{}那个"] if chinese else ["{}", "the {}", "the {} one"]
            return generator.choice(frames).format(part)
    return name


_MEANING_BEARERS = {
    *"No Not no not Don't Without without Under Over More Less than or to".split(),
    *"不 无 没 没有 不要 不用 不是 暂不 以上 以下 以内".split(),
}
_TOO_WEAK = {word.lower() for word in _MEANING_BEARERS} | {
    *"the yes just all both none any with for and only very i'm it's something".split(),
    *"我要 需要 可以 都要 全部 其他 一个 非常 比较 已经 还是".split(),
}


@cache
def _homophones() -> dict[str, list[str]]:
    jieba.initialize()
    groups = defaultdict(list)
    for word, frequency in jieba.dt.FREQ.items():
        if len(word) == 1 and frequency > 1500 and word not in "不没别无非":
            groups[pinyin(word)].append(word)
    return groups


def with_typo(text: str, generator: random.Random) -> str:
    """One slip: a homophone or pinyin in Chinese, a wrong, lost or swapped letter in English."""
    if has_han(text):
        if len(text) < 2:
            return text
        if len(text) <= 4 and generator.random() < 0.25:
            return generator.choice(["", " "]).join(lazy_pinyin(text))
        index = generator.choice([i for i, character in enumerate(text) if has_han(character)])
        sound_alike = generator.choice(_homophones().get(pinyin(text[index])) or [text[index]])
        return text[:index] + sound_alike + text[index + 1 :]
    places = [i for i in range(1, len(text) - 2) if text[i - 1 : i + 3].isalpha()]
    if not places:
        return text
    index = generator.choice(places)
    first, second = text[index], text[index + 1]
    slips = [
        second,
        second + first,
        first * 2 + second,
        first,
        generator.choice("aeiousnr") + second,
    ]
    return text[:index] + generator.choice(slips) + text[index + 2 :]
