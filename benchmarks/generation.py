"""Measure generated replies on unseen questions: python -m benchmarks.generation --data FOLDER"""

import argparse
import random
from collections import defaultdict
from pathlib import Path
from statistics import fmean, median
from types import SimpleNamespace

from rouge_score.rouge_scorer import RougeScorer
from sacrebleu import BLEU

from corpus.sources import domain_scenes, written_rows
from reverseqa_sdk import AnswerGenerator, ChoiceInferer, GenerationError
from reverseqa_sdk.decoding import shape_of
from reverseqa_sdk.rows import read_rows
from reverseqa_sdk.text.tags import load_jieba

ROUGE = RougeScorer(["rouge1", "rougeL"], tokenizer=SimpleNamespace(tokenize=str.split))


def words(text):
    return " ".join(word for word in load_jieba().cut(text) if word.strip())


def meanings(rows, count):
    """Some of the distinct (question, options, labels) that the rows hold."""
    found = [(r.question, r.options, r.labels) for r in rows if shape_of(r.labels) is not None]
    found = list(dict.fromkeys(found))
    return random.Random(0).sample(found, min(count, len(found)))


def attempt(generator, labels, style, check):
    try:
        return generator.sample(labels, style, check=check)
    except GenerationError:
        return None


def label_match(name, rows, model_dir, count):
    inferer, any_style, each_style, distinct, failed = ChoiceInferer(), [], [], [], []
    for seed, (question, options, labels) in enumerate(meanings(rows, count)):
        generator = AnswerGenerator(question, options, model_dir, seed=seed)

        def matches(style, generator=generator, labels=labels):
            text = attempt(generator, labels, style, False) or ""
            return inferer.infer(generator.question, generator.options, text).labels == labels

        any_style += [matches(None), matches(None)]
        each_style.append(matches(seed % len(generator.styles)))
        if seed % 5 == 0:
            texts = [attempt(generator, labels, style, True) for style in generator.styles]
            distinct.append(len(set(texts) - {None}))
            failed += [text is None for text in texts]
    print(
        f"{name:16} match {100 * fmean(any_style):5.1f}  in a set style "
        f"{100 * fmean(each_style):5.1f}  distinct {median(distinct):4.1f}  "
        f"refused {100 * fmean(failed):4.1f}",
        flush=True,
    )


def overlap(rows, model_dir, count):
    """As the paper's code: a question's human answers are all references, and TopK is an oracle."""
    references = defaultdict(list)
    for row in rows:
        references[row.question].append(words(row.answer))
    sentence, picks = BLEU(tokenize="none", effective_order=True), defaultdict(list)
    for seed, (question, options, labels) in enumerate(meanings(rows, count)):
        generator = AnswerGenerator(question, options, model_dir, seed=seed, temperature=0)
        wanted, scored = references[question], []
        for style in generator.styles:
            text = words(attempt(generator, labels, style, False) or "")
            each = [ROUGE.score(reference, text) for reference in wanted]
            best = [max(score[key].fmeasure for score in each) for key in ROUGE.rouge_types]
            mean = fmean(score["rougeL"].fmeasure for score in each)
            merit = sentence.sentence_score(text, wanted).score / 100 + best[1]
            scored.append((merit, text, wanted, *best, mean))
        scored.sort(reverse=True)
        for size in (1, 3, 5)[: 3 if len(scored) > 1 else 1]:
            picks[f"Top{size}"] += scored[:size]
        if len(scored) >= 5:
            picks["Random5"] += random.Random(seed).sample(scored, 5)
    print("         BLEU-1 to 4, ROUGE-1, ROUGE-L, ROUGE-L as a mean over the references")
    for name, picked in picks.items():
        _, texts, wanted, *rouges = zip(*picked, strict=True)
        streams = [
            [each[n] if n < len(each) else None for each in wanted]
            for n in range(max(map(len, wanted)))
        ]
        metrics = [BLEU(tokenize="none", max_ngram_order=n, force=True) for n in (1, 2, 3, 4)]
        figures = [metric.corpus_score(texts, streams).score / 100 for metric in metrics]
        print(f"{name:8}", *(f"{value:.2f}" for value in [*figures, *map(fmean, rouges)]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--split", default="test", choices=["dev", "test"])
    parser.add_argument("--model-dir")
    parser.add_argument("--count", type=int, default=150, help="label sets taken from each set")
    arguments = parser.parse_args()
    sets = {
        Path(name).name: read_rows(arguments.data / f"{name}.{arguments.split}.jsonl")
        for name in ("antnet/mdata", "antnet/tdata", "circa/circa")
    }
    for language, sort in [("en", "choice"), ("en", "yesno"), ("zh", "choice"), ("zh", "yesno")]:
        sets[f"{language} {sort}"] = list(written_rows(domain_scenes(language, sort, "dev")))
    for name, rows in sets.items():
        label_match(name, rows, arguments.model_dir, arguments.count)
    overlap(sets["mdata"], arguments.model_dir, 3 * arguments.count)


if __name__ == "__main__":
    main()
