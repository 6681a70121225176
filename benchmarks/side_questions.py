"""Measure FAQ and fact look-up: python -m benchmarks.side_questions --data FOLDER

FOLDER holds faq.jsonl, facts.jsonl and their queries (docs/side-questions.md). `--minilm` needs
the train extra, and downloads that model from the Hugging Face hub.
"""

import argparse
import json
import random
import time
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import numpy as np

from reverseqa_sdk import ChoiceInferer
from reverseqa_sdk.knowledge import Entry, Fact, FactBase, Faq
from reverseqa_sdk.knowledge.faq import DEFAULT_THRESHOLD

MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SMALL_FAQS = Path(__file__).parents[1] / "tests" / "knowledge" / "small_faqs.txt"
OUT_OF_SCOPE = 0.18  # the test split's share, to which any split is reweighted
# Written from the dev questions.
ALIASES = {
    "电话": ["电话号码", "联系方式", "景点电话", "景点的电话"],
    "地址": ["位置", "在哪", "酒店的地址"],
    "评分": ["评价", "酒店的评分", "景点的评分"],
    "门票": ["门票费", "票价", "景点的门票"],
    "价格": ["入住价格", "房价", "酒店的价格"],
    "人均消费": ["人均", "消费标准", "人均消费标准"],
    "营业时间": ["营业", "开门"],
    "游玩时间": ["玩多久", "玩多长时间", "游玩多久", "游玩多长时间"],
    "酒店类型": ["类型", "类型的酒店"],
}


def read(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def sentence_embedder(name, texts):
    """Mean-pooled sentence embeddings. `texts` are embedded at once, which is faster."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)
    known = {}

    @torch.inference_mode()
    def embed(texts):
        new = sorted(set(texts) - known.keys(), key=len)
        for batch in (new[start : start + 64] for start in range(0, len(new), 64)):
            inputs = tokenizer(batch, padding=True, return_tensors="pt")
            states = model(**inputs).last_hidden_state * inputs["attention_mask"][..., None]
            known.update(zip(batch, states.sum(1).numpy(), strict=True))
        return [known[text] for text in texts]

    embed(texts)
    return embed


def faq_figures(folder, split, embed=None):
    faq = Faq.load(folder / "faq.jsonl", embed=embed, threshold=0)
    rows = read(folder / f"faq_queries.{split}.jsonl")
    answers = [faq.answer(row["question"]) for row in rows]
    right = np.array([each.text == row["answer"] for each, row in zip(answers, rows, strict=True)])
    scores = np.array([each.score for each in answers])
    inside = np.array([row["answer"] is not None for row in rows])
    weights = np.where(inside, (1 - OUT_OF_SCOPE) / inside.sum(), OUT_OF_SCOPE / (~inside).sum())

    def at(threshold):
        given = scores >= threshold
        precision = weights[given & right].sum() / weights[given].sum()
        return 100 * right[given].sum() / inside.sum(), 100 * precision

    answered, precision = at(DEFAULT_THRESHOLD)
    return {
        "top-1": 100 * right[inside].mean(),
        "answered rightly": answered,
        "answers right": precision,
        "answered rightly at 90% right": max(each[0] for each in map(at, scores) if each[1] >= 90),
    }


def small_faqs():
    """For each FAQ, its entries with the questions that they answer, and the other messages."""

    def split(text):
        return [each.strip() for each in text.split("|")]

    for block in SMALL_FAQS.read_text(encoding="utf-8").split("\n[")[1:]:
        lines = block.strip().splitlines()[1:]
        entries = [tuple(map(split, line.split(" > "))) for line in lines if " > " in line]
        others = (line.split(":", 1) for line in lines if " > " not in line)
        yield entries, {kind: split(texts) for kind, texts in others}


def small_cases(sizes):
    """Samples of each small FAQ, with one phrasing or two: entries, and (kind, text, answer)."""
    draw = random.Random(0)
    for entries, others in small_faqs():
        for size in sizes:
            for phrasings in (1, 2) * max(1, 8 // size):
                kept = draw.sample(entries, min(size, len(entries)))
                cases = [(kind, text, None) for kind in others for text in others[kind]]
                for entry in entries:
                    kind, answer = ("in", entry[0][0]) if entry in kept else ("left out", None)
                    cases += [(kind, text, answer) for text in entry[1]]
                yield [Entry(each[:phrasings], each[0]) for each, _ in kept], cases


def small_figures(sizes, embed=None):
    tally = defaultdict(list)
    for entries, cases in small_cases(sizes):
        faq = Faq(entries, embed=embed)
        for kind, text, expected in cases:
            answer = faq.answer(text)
            if expected:
                tally["answered rightly"].append(bool(answer) and answer.text == expected)
            tally[f"wrong: {kind}"].append(bool(answer) and answer.text != expected)
    return {name: 100 * fmean(hits) for name, hits in sorted(tally.items())}


def fact_figures(folder, split, aliases=None):
    facts = FactBase.load(folder / "facts.jsonl", aliases=aliases)
    verdicts = []
    for row in read(folder / f"fact_queries.{split}.jsonl"):
        answer = facts.answer(row["question"])
        wanted = {(row["subject"], name) for name in row["attributes"]}
        found = {(fact.subject, fact.attribute) for fact in answer.sources} if answer else set()
        kinds = {"right": found == wanted, "none": not found, "a part": found < wanted, "wrong": 1}
        verdicts.append(next(filter(kinds.get, kinds)))
    return {kind: 100 * verdicts.count(kind) / len(verdicts) for kind in kinds}


def time_figures(folder, split):
    """Mean CPU time of a look-up, beside `infer` on a short reply to a question seen before."""
    questions = [row["question"] for row in read(folder / f"fact_queries.{split}.jsonl")]
    facts = FactBase.load(folder / "facts.jsonl", aliases=ALIASES)
    # Further branches of the same names: the hardest way for a term index to grow.
    branches = [
        Fact(f"{fact.subject}{number}号店", fact.attribute, fact.value)
        for number in range(1, 10)
        for fact in facts.facts
    ]
    larger, inferer = FactBase([*facts.facts, *branches], aliases=ALIASES), ChoiceInferer()
    calls = {
        "infer": lambda _: inferer.infer("您想几点出发？", ["早上", "下午", "晚上"], "早上起不来"),
        "look-up": facts.answer,
        "10x": larger.answer,
    }
    spent = dict.fromkeys(calls, 0.0)
    for index, question in enumerate([questions[0], *questions]):
        for name, call in calls.items():
            start = time.process_time()
            call(question)
            spent[name] += bool(index) * 1000 * (time.process_time() - start) / len(questions)
    ratios = {"look-up / infer": spent["look-up"] / spent["infer"]}
    ratios["10x / look-up"] = spent["10x"] / spent["look-up"]
    return {**{f"{name} ms": value for name, value in spent.items()}, **ratios}


def show(name, figures, digits=1):
    print(f"{name}:", ", ".join(f"{key} {value:.{digits}f}" for key, value in figures.items()))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--minilm", action="store_true", help="also measure MiniLM as embed")
    arguments = parser.parse_args()
    folder, split = arguments.data, arguments.split
    embedders = {"bundled": None}
    if arguments.minilm:
        questions = [row["question"] for row in read(folder / f"faq_queries.{split}.jsonl")]
        embedders["MiniLM"] = sentence_embedder(MINILM, questions)
    for name, embed in embedders.items():
        show(f"FAQ, {name}", faq_figures(folder, split, embed))
        for sizes in ((1, 3), (8, 20)):
            show(f"Small FAQs of {sizes} entries, {name}", small_figures(sizes, embed))
    show("Facts", fact_figures(folder, split))
    show("Facts with aliases", fact_figures(folder, split, ALIASES))
    show("Time", time_figures(folder, split), 2)


if __name__ == "__main__":
    main()
