"""Time each interface, and two neural peers, on one thread: python -m benchmarks.speed

Every contender reads the same choice rows: the corpus's acceptance set, or `--rows FILE`.
`--peers` needs the train extra, and downloads the peers from the Hugging Face hub.
"""

import argparse
import asyncio
import itertools
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path
from statistics import fmean, median

import numpy as np

from corpus.sources import ROOT, acceptance_rows, read_lines
from reverseqa_sdk import ChoiceInferer, ChoiceSlot
from reverseqa_sdk.rows import Row, read_rows
from reverseqa_sdk.runtime.onnx_backend import open_session

EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENTAILER = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"


def clock(call, *arguments, **keywords):
    start = time.perf_counter()
    value = call(*arguments, **keywords)
    return 1000 * (time.perf_counter() - start), value


def report(name, read, rows, warm=True):
    """Print the median time of `read(row)`, and how often it gives the row's labels."""
    times, right = [], []
    for row in rows:
        if warm:  # the question has been seen before, but this reply has not
            read(Row(row.question, row.options, "hello there"))
        elapsed, labels = clock(read, row)
        times.append(elapsed)
        right.append(labels == row.labels)
    accuracy = f"{100 * fmean(right):5.1f}% exact" if labels else ""
    print(f"{name:42} {median(times):8.2f} ms  {accuracy}", flush=True)


def time_interfaces(inferer, rows):
    def infer(row):
        return inferer.infer(row.question, row.options, row.answer).labels

    loop, numbers, slot = asyncio.new_event_loop(), itertools.count(), cache(ChoiceSlot)

    def ainfer(row):
        return loop.run_until_complete(inferer.ainfer(row.question, row.options, row.answer)).labels

    def new_question(row):
        inferer.infer(f"{next(numbers)}. {row.question}", row.options, row.answer)

    def resolve(row):
        slot("slot", row.question, row.options).resolve(inferer, row.answer)

    report("infer", infer, rows)
    report("infer, new question", new_question, rows, warm=False)
    report("ainfer", ainfer, rows)
    report("ChoiceSlot.resolve", resolve, rows)
    elapsed, _ = clock(
        ChoiceInferer().infer_batch, [(r.question, r.options, r.answer) for r in rows]
    )
    print(f"{'infer_batch, mean for a reply':42} {elapsed / len(rows):8.2f} ms")

    filler = read_lines(ROOT / "en" / "filler.txt")
    for count, length in [(2, 20), (10, 20), (100, 20), (2, 200), (2, 2000), (100, 2000)]:
        options = tuple(f"Locker {number}" for number in range(200, 200 + count))
        answers = [" ".join([*filler[n : n + 60], "locker 201"])[-length:] for n in range(15)]
        sized = [Row("Which locker?", options, answer) for answer in answers]
        report(f"infer, {count} options, {length} characters", lambda r: infer(r) and None, sized)


def time_commands(rows):
    stream = "".join(row.to_json() + "\n" for row in rows).encode()
    command = ["-m", "reverseqa_sdk", "infer"]
    for name, arguments, lines in [
        ("import numpy", ["-c", "import numpy"], b""),
        ("import reverseqa_sdk", ["-c", "import reverseqa_sdk"], b""),
        ("reverseqa infer, English", [*command, "-q", "Book it?", "-a", "go ahead"], b""),
        (
            "reverseqa infer, Chinese",
            [*command, "-q", "喝什么？", "-o", "茶", "水", "-a", "不要茶"],
            b"",
        ),
        (f"reverseqa infer, {len(rows)} lines", command, stream),
    ]:
        run = [sys.executable, *arguments]
        times = [
            clock(subprocess.run, run, input=lines, capture_output=True, check=True)[0]
            for _ in range(1 if lines else 5)
        ]
        print(f"{name:42} {median(times):8.0f} ms")


def time_embedder(rows, folder):
    """The option nearest to the reply, with the options' vectors cached."""
    import torch
    from onnxruntime.quantization import quantize_dynamic
    from transformers import AutoModel, AutoTokenizer

    pieces = AutoTokenizer.from_pretrained(EMBEDDER).backend_tokenizer

    class Encoder(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.model = AutoModel.from_pretrained(EMBEDDER)

        def forward(self, ids):
            return self.model(input_ids=ids).last_hidden_state

    torch.onnx.export(
        Encoder().eval(),
        (torch.tensor([pieces.encode("a cup of tea").ids]),),
        folder / "fp32.onnx",
        input_names=["ids"],
        dynamic_axes={"ids": {1: "tokens"}},
        dynamo=False,
    )
    quantize_dynamic(folder / "fp32.onnx", folder / "int8.onnx", op_types_to_quantize=["MatMul"])
    for precision in ("fp32", "int8"):
        session = open_session(folder / f"{precision}.onnx", threads=1)

        def embed(text, session=session):
            vector = session.run(None, {"ids": np.array([pieces.encode(text).ids])})[0][0].mean(0)
            return vector / np.linalg.norm(vector)

        vectors = cache(lambda options: np.stack([embed(str(option)) for option in options]))
        report(
            f"nearest sentence embedding, {precision}",
            lambda row: one_hot(vectors(row.options) @ embed(row.answer)),  # noqa: B023
            rows,
        )


def time_entailer(rows):
    """Zero-shot: the option whose choice the exchange entails most."""
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    torch.set_num_threads(1)
    tokenizer = AutoTokenizer.from_pretrained(ENTAILER)
    model = AutoModelForSequenceClassification.from_pretrained(ENTAILER, dtype=torch.float32)

    @torch.inference_mode()
    def read(row):
        premises = [f"{row.question} {row.answer}"] * len(row.options)
        claims = [f"I choose {option}." for option in row.options]
        logits = model(**tokenizer(premises, claims, padding=True, return_tensors="pt")).logits
        return one_hot(logits.softmax(1)[:, model.config.label2id["entailment"]].numpy())

    report(f"zero-shot NLI, {len(rows)} rows", read, rows, warm=False)


def one_hot(scores):
    return tuple(int(place == scores.argmax()) for place in range(len(scores)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=Path, metavar="FILE")
    parser.add_argument("--peers", action="store_true")
    arguments = parser.parse_args()
    rows = read_rows(arguments.rows) if arguments.rows else acceptance_rows()
    # A reply that is exactly an option skips the network, and would flatter us.
    rows = [row for row in rows if row.options and row.answer not in row.options]
    rows = rows[:: max(1, len(rows) // 500)]
    time_interfaces(ChoiceInferer(), rows)
    time_commands(rows)
    if arguments.peers:
        with tempfile.TemporaryDirectory() as folder:
            time_embedder(rows, Path(folder))
        time_entailer(rows[::10])


if __name__ == "__main__":
    main()
