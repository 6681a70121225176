"""Inputs of any size, with no reply repeated, and the jobs that need a process of their own."""

import itertools
import json
import random
import resource
import sys
import time
from pathlib import Path

from reverseqa_sdk import ChoiceInferer

_CORPUS = Path(__file__).parent.parent / "corpus"
_NAMES = {
    "en": (
        "Which branch suits you?",
        "North South East West Old New Upper Lower Grand Little".split(),
        [" " + word for word in "Park Road Gate Bay Hill Mill Quay Lane Cross Green".split()],
    ),
    "zh": (
        "您想去哪家门店？",
        "东 西 南 北 老 新 上 下 大 小".split(),
        "园店 路店 门店 湾店 山店 桥店 街店 湖店 站店 港店".split(),
    ),
}


def sized(language, options, characters, count):
    """Small talk cut to length, which ends by naming an option where there is room."""
    question, firsts, seconds = _NAMES[language]
    generator = random.Random(f"{language} {options} {characters}")
    names = generator.sample(
        ["".join(pair) for pair in itertools.product(firsts, seconds)], options
    )
    filler = (_CORPUS / language / "filler.txt").read_text(encoding="utf-8").splitlines()
    seen = set()
    while len(seen) < count:
        talk = " ".join(generator.choices(filler, k=1 + characters // 5))
        name = " " + generator.choice(names) if characters >= 20 else ""
        answer = talk[: characters - len(name)] + name
        if answer not in seen:
            seen.add(answer)
            yield question, names, answer


def log(count):
    """A bot's log: 40 questions in two languages, and short replies."""
    generator = random.Random(count)
    asked = [
        next(sized(language, 2 + n % 4, 20 + n, 1))[:2] for language in _NAMES for n in range(20)
    ]
    for number in range(count):
        question, names = generator.choice(asked)
        frames = ("{} at {}", "not {}, {} said") if question.isascii() else ("{}，{}号", "别{}了{}")
        yield question, names, generator.choice(frames).format(generator.choice(names), number)


def peak_megabytes():
    """Of this process alone: getrusage would count the parent's size when it forked."""
    status = Path("/proc/self/status")
    if status.exists():
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 1e6
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def batch(count, threads):
    inferer, items = ChoiceInferer(threads=threads), list(log(count))
    inferer.infer_batch((question, names, "hello there") for question, names, _ in log(200))
    start = time.perf_counter()
    inferer.infer_batch(items)
    return {"replies a second": count / (time.perf_counter() - start)}


def questions(count, read_every):
    """Different questions. One reply in `read_every` needs the network; the rest are an option."""
    inferer, peaks = ChoiceInferer(), {}
    for number, (question, names, answer) in enumerate(log(count), 1):
        inferer.infer(f"{number}. {question}", names, names[0] if number % read_every else answer)
        if number in (count // 4, count // 2):
            peaks[f"MB after {number:,}"] = peak_megabytes()
    return peaks


def limits(name_length):
    """The longest question and reply, with 100 options of this many characters."""
    inferer = ChoiceInferer()
    for language in _NAMES:
        [(question, _, answer)] = sized(language, 2, 2000, 1)
        names = [each[2] for each in sized(language, 100, name_length, 100)]
        inferer.infer(question * 400, names, answer)
    return {}


if __name__ == "__main__":
    job = {"batch": batch, "questions": questions, "limits": limits}[sys.argv[1]]
    print(json.dumps(job(*map(int, sys.argv[2:])) | {"peak MB": peak_megabytes()}))
