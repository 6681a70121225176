import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("ray.data", reason="needs ray[data]")
parquet = pytest.importorskip("pyarrow.parquet", reason="needs ray[data]")

EXAMPLE = Path(__file__).parent.parent / "examples" / "label_log_with_ray.py"
# On starting, Ray asks the clouds' metadata addresses where it is. Here it has loopback alone.
ISOLATED = [
    "unshare",
    "--map-root-user",
    "--net",
    "sh",
    "-c",
    'ip link set lo up && exec "$@"',
    "-",
]


def test_ray_labels_a_log_as_infer_does(tmp_path, inferer):
    if not shutil.which("unshare") or subprocess.run([*ISOLATED, "true"]).returncode:
        pytest.skip("needs a network namespace, and the ip command")
    items = [
        ("Tea or coffee?", ["tea", "coffee"], "no tea for me"),
        ("要预订吗？", [], "好的\u2028订吧"),
        ("When?", ["2027-01-04", "2027-01-05"], "2027-01-05"),
        ("Which?", ["tea", "TEA"], "tea"),
    ]
    lines = (
        json.dumps({"id": n, "question": q, "options": o, "answer": a}, ensure_ascii=False) + "\n"
        for n, (q, o, a) in enumerate(items)
    )
    (tmp_path / "log.jsonl").write_text("".join(lines), encoding="utf-8")
    command = [sys.executable, EXAMPLE, tmp_path / "log.jsonl", tmp_path / "out", "--workers", "1"]
    subprocess.run([*ISOLATED, *command], check=True, timeout=300)

    *good, bad = parquet.read_table(tmp_path / "out").sort_by("id").to_pylist()
    for row, item in zip(good, items[:-1], strict=True):
        result = inferer.infer(*item)
        assert (tuple(row["predicted"]), row["confidence"]) == (result.labels, result.confidence)
    assert "duplicate" in bad["error"]
