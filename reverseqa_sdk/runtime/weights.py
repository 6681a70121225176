"""Find tensors in a safetensors file, without torch."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

_TYPES = {"I8": np.int8, "I64": np.int64, "F16": np.float16, "F32": np.float32}


class Stored(NamedTuple):
    start: int
    size: int  # in bytes
    dtype: Any
    shape: tuple[int, ...]


def read_layout(path: Path) -> dict[str, Stored]:
    with path.open("rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        body = file.tell()
    layout = {}
    for name, entry in header.items():
        start, end = entry["data_offsets"]
        layout[name] = Stored(body + start, end - start, _TYPES[entry["dtype"]], (*entry["shape"],))
    return layout


def read_tensor(path: Path, name: str) -> NDArray[Any]:
    """Mapped into memory, so that only the rows in use are read."""
    stored = read_layout(path)[name]
    return np.asarray(np.memmap(path, stored.dtype, "r", stored.start, stored.shape))
