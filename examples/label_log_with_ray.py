"""Label a large JSON Lines log with Ray Data: python examples/label_log_with_ray.py LOG OUT

LOG is a file or a folder of them. Each line holds a question, the options' texts and an answer.
OUT becomes a folder of Parquet files, whose rows add the results, in no set order.
"""

import argparse
import os
from pathlib import Path

import pyarrow
from pyarrow.json import ParseOptions

from reverseqa_sdk import ChoiceInferer, InvalidInputError

# Left to guess, Arrow would take answers such as "2027-01-04" for dates.
ASKED = pyarrow.schema(
    {"question": "str", "options": pyarrow.list_(pyarrow.utf8()), "answer": "str"}
)
RESULTS = pyarrow.schema(
    {
        "predicted": pyarrow.list_(pyarrow.int8()),
        "confidence": "float64",
        "is_confident": "bool",
        "error": "str",
    }
)


class Labeller:
    """Ray makes one in each worker, so the model loads once there."""

    def __init__(self):
        self.inferer = ChoiceInferer()

    def __call__(self, batch):
        results = [self.label(**row) for row in batch.select(ASKED.names).to_pylist()]
        for field in RESULTS:
            column = pyarrow.array([result.get(field.name) for result in results], field.type)
            batch = batch.append_column(field, column)
        return batch

    def label(self, question, options, answer):
        try:
            result = self.inferer.infer(question, options, answer)
        except InvalidInputError as error:  # one bad row must not stop the job
            return {"error": str(error)}
        return result.to_dict() | {"predicted": list(map(int, result.labels))}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--workers", type=int, default=2)
    arguments = parser.parse_args()
    if arguments.out.exists():
        parser.error(f"{arguments.out} exists already")

    # Despite its name, the first binds Ray to loopback on any system. Ray reads it on import.
    os.environ.update(RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0", RAY_USAGE_STATS_ENABLED="0")
    import ray

    ray.init("local", num_cpus=arguments.workers + 1, include_dashboard=False)
    log = ray.data.read_json(
        str(arguments.log.resolve()), parse_options=ParseOptions(explicit_schema=ASKED)
    )
    workers = ray.data.ActorPoolStrategy(size=arguments.workers)
    labelled = log.repartition(target_num_rows_per_block=2048).map_batches(
        Labeller, batch_size=None, batch_format="pyarrow", compute=workers
    )
    labelled.write_parquet(str(arguments.out.resolve()))


if __name__ == "__main__":
    main()
