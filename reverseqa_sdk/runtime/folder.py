"""A model folder: its format version, its checksums and the files that it holds."""

import hashlib
import json
import os
from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

import attrs

from reverseqa_sdk.confidence import Calibration
from reverseqa_sdk.errors import InvalidInputError, ModelError
from reverseqa_sdk.runtime.architecture import Architecture
from reverseqa_sdk.text.tokenizer import Tokenizer

FORMAT_VERSION = 2  # version 1 lacks some of `Architecture`'s fields, which have defaults
BUNDLED = Path(__file__).parent.parent / "models"
MANIFEST, CARD = "config.json", "README.md"
WEIGHTS, TOKENIZER = "weights.safetensors", "tokenizer.json"
CONTEXT_GRAPH, TURN_GRAPH = "context.onnx", "turn.onnx"
_UCINET_FILES = (WEIGHTS, TOKENIZER, CONTEXT_GRAPH, TURN_GRAPH)

ModelDir = str | os.PathLike[str] | None
Folder = TypeVar("Folder")


def opened_once(
    network: str, files: tuple[str, ...]
) -> Callable[[Callable[[Path, dict[str, Any]], Folder]], Callable[[ModelDir], Folder]]:
    """Make an opener from a reader of manifests. It reads a folder again only once it changes."""

    def decorate(read: Callable[[Path, dict[str, Any]], Folder]) -> Callable[[ModelDir], Folder]:
        @lru_cache(maxsize=4)
        def load(path: Path, _stamps: object) -> Folder:
            manifest = read_manifest(path, network, files)
            try:
                return read(path, manifest)
            except (KeyError, TypeError, ValueError) as error:
                raise corrupt(path, f"{MANIFEST} is malformed") from error

        def open_folder(model_dir: ModelDir) -> Folder:
            path = locate(model_dir, network)
            stats = [(path / name).stat() for name in files if (path / name).is_file()]
            manifest = (path / MANIFEST).read_bytes() if (path / MANIFEST).is_file() else None
            return load(path, (manifest, *((s.st_ino, s.st_size, s.st_ctime_ns) for s in stats)))

        return open_folder

    return decorate


@attrs.frozen(eq=False)
class UCINetFolder:
    path: Path
    architecture: Architecture
    calibration: Calibration
    tokenizer: Tokenizer


@opened_once("ucinet", _UCINET_FILES)
def open_ucinet(path: Path, manifest: dict[str, Any]) -> UCINetFolder:
    architecture = Architecture(**manifest["architecture"])
    return UCINetFolder(
        path, architecture, Calibration(**manifest["calibration"]), read_tokenizer(path)
    )


def read_tokenizer(path: Path) -> Tokenizer:
    return Tokenizer((path / TOKENIZER).read_text(encoding="utf-8"))


def write_ucinet_manifest(path: Path, architecture: Architecture, calibration: Calibration) -> None:
    fields = {"architecture": attrs.asdict(architecture), "calibration": attrs.asdict(calibration)}
    write_manifest(path, "ucinet", _UCINET_FILES, fields)


def locate(model_dir: ModelDir, network: str) -> Path:
    if model_dir is None:
        return BUNDLED / network
    if not isinstance(model_dir, str | os.PathLike):
        raise InvalidInputError(f"model_dir must be a path or None, not {model_dir!r}.")
    return Path(model_dir).expanduser().resolve()


def read_manifest(path: Path, network: str, files: tuple[str, ...]) -> dict[str, Any]:
    """Read the manifest, once the version, the network and every file's checksum are right."""
    if not (path / MANIFEST).is_file():
        raise ModelError(
            f"{path} is not a model folder: it has no {MANIFEST}. Give the --out folder of "
            "`reverseqa export`, or leave model_dir out to use the bundled model."
        )
    try:
        manifest: dict[str, Any] = json.loads((path / MANIFEST).read_bytes())
        if manifest["format_version"] > FORMAT_VERSION:
            raise ModelError(
                f"{path} has format version {manifest['format_version']}, and this release reads "
                f"up to {FORMAT_VERSION}. Upgrade reverseqa-sdk."
            )
        if manifest["network"] != network:
            raise ModelError(f"{path} holds a {manifest['network']} model. Give a {network} one.")
        for name in files:
            if _checksum(path / name) != manifest["sha256"][name]:
                raise corrupt(path, f"{name} does not match its checksum")
    except OSError as error:
        raise corrupt(path, f"{error.filename} cannot be read") from error
    except (KeyError, TypeError, ValueError) as error:
        raise corrupt(path, f"{MANIFEST} is malformed") from error
    return manifest


def write_manifest(
    path: Path, network: str, files: tuple[str, ...], fields: Mapping[str, Any]
) -> None:
    checksums = {name: _checksum(path / name) for name in files}
    manifest = {"format_version": FORMAT_VERSION, "network": network, **fields, "sha256": checksums}
    (path / MANIFEST).write_text(
        json.dumps(manifest, indent=2, ensure_ascii=False) + "\n", encoding="utf-8"
    )


def corrupt(path: Path, cause: str) -> ModelError:
    return ModelError(
        f"The model folder {path} is corrupt: {cause}. Copy or export it again; for the bundled "
        "model, reinstall reverseqa-sdk."
    )


def _checksum(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()
