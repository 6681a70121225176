"""Fine-tune on 300 rows of a held-out domain: python -m benchmarks.fine_tuning DOMAIN --data FOLDER

The rest of the domain's questions measure the gain, and Mdata measures what it cost.
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from corpus.sources import DOMAIN_SPLITS, ROOT, read_scenes, written_rows
from reverseqa_sdk import ChoiceInferer
from reverseqa_sdk.evaluation import evaluate
from reverseqa_sdk.rows import read_rows, write_rows

DOMAINS = {path.stem: [path] for path in (ROOT / "specialist").glob("*.txt")} | {
    name: sorted(ROOT.glob(f"*/*/{name}.txt")) for name in DOMAIN_SPLITS if name != "acceptance"
}
ROWS = 300


def split(domain, same_questions):
    scenes = [scene for path in DOMAINS[domain] for scene in read_scenes(path)]
    random.Random(0).shuffle(scenes)
    if same_questions:
        rows = list(written_rows(scenes))
        random.Random(0).shuffle(rows)
        return rows[:ROWS], rows[ROWS:]
    taught = []
    while len(taught) < ROWS:
        taught += written_rows([scenes.pop()])
    return taught[:ROWS], list(written_rows(scenes))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("domain", choices=sorted(DOMAINS))
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--same-questions", action="store_true", help="hold out replies instead")
    arguments = parser.parse_args()
    taught, unseen = split(arguments.domain, arguments.same_questions)
    sets = {
        arguments.domain: unseen,
        "mdata": read_rows(arguments.data / "antnet/mdata.test.jsonl"),
    }
    with tempfile.TemporaryDirectory() as folder:
        log, out = Path(folder, "log.jsonl"), Path(folder, "model")
        write_rows(log, taught)
        start = time.perf_counter()
        command = ["-m", "reverseqa_sdk", "train", log, "--from", "bundled", "--out", out]
        subprocess.run([sys.executable, *command], check=True)
        print(f"{time.perf_counter() - start:.0f} s")
        for name, rows in sets.items():
            for model_dir in (None, out):
                figures = evaluate(rows, ChoiceInferer(model_dir, threads=2)).figures()
                shown = (
                    f"{key} {value:.1f}" for key, value in figures.items() if value is not None
                )
                print(name, len(rows), "after" if model_dir else "before", *shown, flush=True)


if __name__ == "__main__":
    main()
