"""Train and measure the paper's UCINet, its ablations and our design: python -m benchmarks.paper

A run trains on nine tenths of a set's `train` rows. The other tenth is the paper's row split, and
the `test` file holds the unseen questions. Runs resume, so any can be repeated or left out.
"""

import argparse
import random
from pathlib import Path

import attrs

from reverseqa_sdk.confidence import Calibration
from reverseqa_sdk.generation.augmenting import augment
from reverseqa_sdk.rows import read_rows, write_rows
from reverseqa_sdk.runtime.backend import resolve_device
from reverseqa_sdk.runtime.torch_backend import TorchBackend
from reverseqa_sdk.training.calibration import measure_readings, read_all
from reverseqa_sdk.training.checkpoints import load_checkpoint
from reverseqa_sdk.training.settings import Settings, Source, read_settings
from reverseqa_sdk.training.trainer import train

CONFIGS = Path(__file__).parent.parent / "configs"


def variants():
    paper = read_settings(CONFIGS / "paper.yaml", Settings)
    ours = read_settings(CONFIGS / "ucinet-1.yaml", Settings)

    def without(**switch):
        return attrs.evolve(paper, architecture=attrs.evolve(paper.architecture, **switch))

    return {
        "paper": paper,
        "no-triplet-loss": attrs.evolve(paper, triplet_weight=0),
        "one-hop": without(hops=1),
        "no-option-encoding": without(option_encoding=False),
        "no-reward-vector": without(reward_vector=False),
        "ours": attrs.evolve(
            ours, decay_share=0.8, step_tokens=800, replies_per_question=10, threads=1
        ),
    }


def row_split(rows, share):
    """The rows to train on, of a `share` of the questions, and a random tenth of all rows."""
    generator = random.Random(0)
    held = set(generator.sample(range(len(rows)), len(rows) // 10))
    groups = sorted({row.group for row in rows})
    kept = set(generator.sample(groups, round(share * len(groups))))
    taught = [row for n, row in enumerate(rows) if n not in held and row.group in kept]
    return taught, [rows[n] for n in sorted(held)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variants", nargs="+", choices=list(variants()))
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--set", choices=["mdata", "tdata"], required=True)
    parser.add_argument("--epochs", type=float, required=True)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--share", type=float, default=1, help="of the training questions")
    parser.add_argument("--augment", action="store_true", help="add a generated row for each row")
    parser.add_argument("--unseen", choices=["dev", "test"], default="test")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--out", type=Path, default=Path("runs/paper"))
    arguments = parser.parse_args()
    device, stem = resolve_device(arguments.device), arguments.data / "antnet" / arguments.set
    taught, held = row_split(read_rows(f"{stem}.train.jsonl"), arguments.share)
    name = f"{arguments.set}-{arguments.share:g}" + "-augmented" * arguments.augment
    path = arguments.out / f"{name}.jsonl"
    if not path.exists():
        arguments.out.mkdir(parents=True, exist_ok=True)
        write_rows(path, taught + (augment(taught).rows if arguments.augment else []))
    splits = {"rows": held, "unseen": read_rows(f"{stem}.{arguments.unseen}.jsonl")}
    for variant in arguments.variants:
        run = arguments.out / f"{variant}-{name}-{arguments.epochs:g}-{arguments.seed}"
        sources = [Source(path, arguments.epochs)]
        train(attrs.evolve(variants()[variant], train=sources, seed=arguments.seed), run, device)
        checkpoint = load_checkpoint(run)
        for split, rows in splits.items():
            readings = read_all(TorchBackend(checkpoint.network, device), checkpoint, rows)
            figures = measure_readings(rows, readings, Calibration())
            shown = (f"{key} {figures[key]:.1f}" for key in ("accuracy", "macro_f1", "exact"))
            print(run.name, split, *shown, flush=True)


if __name__ == "__main__":
    main()
