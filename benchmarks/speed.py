"""Every speed and memory figure in one run: python -m benchmarks.speed [--rows FILE]

It needs the bench extra, and downloads the neural peers from the Hugging Face hub.
"""

import argparse
import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean, median

from benchmarks import interfaces, peers, workloads
from benchmarks.interfaces import clock, warmed
from corpus.sources import acceptance_rows
from reverseqa_sdk import ChoiceInferer
from reverseqa_sdk.rows import read_rows

_ROUND = 40  # contenders take turns at this many rows, so that a slow minute is shared
_SLOW_STRIDE = 10


def show(name, *cells):
    print(f"{name:52}", *cells, sep="  ", flush=True)


def contenders(rows, arguments):
    inferer = ChoiceInferer(arguments.model_dir)
    readers = {
        "reverseqa infer": lambda r: inferer.infer(r.question, r.options, r.answer).labels,
        "Sentence embedding, fp32": peers.nearest_embedding(arguments.cache, "fp32"),
        "Sentence embedding, int8": peers.nearest_embedding(arguments.cache, "int8"),
        "Zero-shot NLI": peers.zero_shot_entailment(),
        "Bot Framework": peers.bot_framework(),
        "rapidfuzz": peers.fuzzy_matching(),
    }
    results = defaultdict(list)
    for start in range(0, len(rows), _ROUND):
        for name, read in readers.items():
            some = rows[start : start + _ROUND]
            for row in some[::_SLOW_STRIDE] if "NLI" in name else warmed(read, some):
                elapsed, labels = clock(read, row)
                results[name].append((elapsed, 100 * (labels == row.labels)))
    points = {}
    for name, pairs in results.items():
        times, right = zip(*pairs, strict=True)
        points[name] = median(times), fmean(right)
        show(name, f"{median(times):8.3f} ms", f"{fmean(right):.1f}% exact of {len(right):,}")
    if arguments.plot:
        plot(points, arguments.plot)


def plot(points, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 3.8), layout="constrained")
    axes = figure.subplots()
    for name, point in points.items():
        axes.scatter(*point, s=60, color="#c2410c" if "reverseqa" in name else "#475569")
        below = "int8" in name
        axes.annotate(
            name, point, (0, -16 if below else 9), textcoords="offset points", ha="center"
        )
    axes.set(xscale="log", ylim=(0, 100), ylabel="Replies exactly right, %")
    axes.set_xlabel("Median time for a reply on one thread, ms")
    axes.margins(x=0.12)
    axes.grid(alpha=0.25)
    figure.savefig(path, dpi=120, metadata={"Software": None})


def calls(rows, arguments):
    some = rows[: len(rows) // 5]
    for name, total, outside in (*interfaces.python_calls(some), *interfaces.samples(rows[::12])):
        show(name, f"{total:8.2f} ms", "" if outside is None else f"{outside:.2f} outside infer")
    show("Rasa webhook, over HTTP", f"{interfaces.rasa_webhook(some):8.2f} ms")


def sizes(rows, arguments):
    inferer, lengths = ChoiceInferer(arguments.model_dir), (5, 20, 50, 200, 500, 2000)
    show("infer in ms, for characters:", *(f"{length:7}" for length in lengths))
    for language in ("en", "zh"):
        for options in (2, 10, 100):
            cells = []
            for length in lengths:
                items = workloads.sized(language, options, length, 8 if length > 100 else 22)
                cells.append(median([clock(inferer.infer, *item)[0] for item in items][1:]))
            show(f"{language}, {options} options", *(f"{cell:7.1f}" for cell in cells))


def python(*arguments, lines=b""):
    command = [sys.executable, *map(str, arguments)]
    return clock(subprocess.run, command, input=lines, capture_output=True, check=True)


def start_up(rows, arguments):
    infer = ("-m", "reverseqa_sdk", "infer")
    commands = {
        **{f"import {m}": ("-c", f"import {m}") for m in ("numpy", "onnxruntime", "reverseqa_sdk")},
        "reverseqa infer, English": (*infer, "-q", "Book it?", "-a", "go ahead"),
        "reverseqa infer, Chinese": (*infer, "-q", "几位？", "-o", "2位", "3位", "-a", "我们三个"),
    }
    for name, command in commands.items():
        show(name, f"{median(python(*command)[0] for _ in range(7)):8.0f} ms")
    stream = "".join(row.to_json() + "\n" for row in rows).encode()
    for threads in (1, 2):
        elapsed, _ = python(*infer, "--threads", threads, lines=stream)
        show(f"reverseqa infer --threads {threads}, {len(rows):,} lines", f"{elapsed:8.0f} ms")


def volume(rows, arguments):
    jobs = [("batch", count, threads) for count in (100, 5000) for threads in (1, 2)]
    jobs += [
        ("batch", arguments.most, 1),
        ("questions", arguments.most, 50),
        ("questions", 3000, 1),
    ]
    for job in [*jobs, ("limits", 30), ("limits", 300)]:
        figures = json.loads(python("-m", "benchmarks.workloads", *job)[1].stdout)
        show(" ".join(map(str, job)), *(f"{key} {value:.0f}" for key, value in figures.items()))


def main():
    parts = {part.__name__: part for part in (contenders, calls, sizes, start_up, volume)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=Path, metavar="FILE", help="default: the acceptance set")
    parser.add_argument("--only", nargs="+", choices=list(parts), default=list(parts))
    parser.add_argument("--plot", type=Path, metavar="PNG")
    parser.add_argument("--model-dir", help="for the contenders and the sizes")
    parser.add_argument("--most", type=int, default=100_000, help="the largest batch")
    parser.add_argument("--cache", type=Path, default=Path("runs/peers"))
    arguments = parser.parse_args()
    rows = read_rows(arguments.rows) if arguments.rows else acceptance_rows()
    # A reply that is exactly an option skips the network, and would flatter us.
    fresh = {row.answer: row for row in rows if row.options and row.answer not in row.options}
    rows = sorted(fresh.values(), key=lambda row: row.question)
    for name in arguments.only:
        parts[name](rows, arguments)


if __name__ == "__main__":
    main()
