"""Replace a model folder whole, or not at all."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from reverseqa_sdk.errors import InvalidInputError
from reverseqa_sdk.runtime.folder import CARD, MANIFEST, TOKENIZER, WEIGHTS


def check_target(out: Path) -> None:
    """Refuse a folder that holds anything but a model, since it is to be replaced."""
    if not out.exists():
        return
    names = {file.name for file in out.iterdir()} if out.is_dir() else {out.name}
    others = {name for name in names if not name.endswith(".onnx")}
    if names and (names == others or others - {CARD} != {MANIFEST, TOKENIZER, WEIGHTS}):
        raise InvalidInputError(f"{out} holds files that are not a model's. Choose a new --out.")


@contextmanager
def staged(out: Path) -> Iterator[Path]:
    """A new folder, which takes the place of `out` once it is complete."""
    check_target(out)
    out = out.resolve()
    out.parent.mkdir(parents=True, exist_ok=True)
    staging = Path(tempfile.mkdtemp(prefix=f".{out.name}.", dir=out.parent))
    new, old = staging / "new", staging / "old"
    try:
        new.mkdir()
        yield new
        for file in new.iterdir():
            file.chmod(0o644)
        if out.exists():
            out.rename(old)
        new.rename(out)
    finally:
        if old.exists() and not out.exists():
            old.rename(out)
        shutil.rmtree(staging)
