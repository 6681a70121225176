"""A model folder: its format version, its checksums and the files that it holds."""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import attrs

from reverseqa_sdk.confidence import Calibration
from reverseqa_sdk.errors import InvalidInputError, ModelError
from reverseqa_sdk.runtime.architecture import Architecture
from reverseqa_sdk.text.tokenizer import Tokenizer

FORMAT_VERSION = 1
BUNDLED = Path(__file__).parent.parent / "models"
MANIFEST, CARD = "config.json", "README.md"
WEIGHTS, TOKENIZER = "weights.safetensors", "tokenizer.json"
CONTEXT_GRAPH, TURN_GRAPH = "context.onnx", "turn.onnx"
_UCINET_FILES = (WEIGHTS, TOKENIZER, CONTEXT_GRAPH, TURN_GRAPH)

ModelDir = str | os.PathLike[str] | None


@attrs.frozen
class UCINetFolder:
    path: Path
    checksum: str  # of the weights
    architecture: Architecture = attrs.field(eq=False)
    calibration: Calibration = attrs.field(eq=False)
    tokenizer: Tokenizer = attrs.field(eq=False)


def open_ucinet(model_dir: ModelDir) -> UCINetFolder:
    """Check and read a UCINet folder. None is the bundled one."""
    path = locate(model_dir, "ucinet")
    manifest = read_manifest(path, "ucinet", _UCINET_FILES)
    try:
        return UCINetFolder(
            path,
            manifest["sha256"][WEIGHTS],
            Architecture(**manifest["architecture"]),
            Calibration(**manifest["calibration"]),
            Tokenizer((path / TOKENIZER).read_text(encoding="utf-8")),
        )
    except (KeyError, TypeError, ValueError) as error:
        raise corrupt(path, f"{MANIFEST} is malformed") from error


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
    (path / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")


def corrupt(path: Path, cause: str) -> ModelError:
    return ModelError(
        f"The model folder {path} is corrupt: {cause}. Copy or export it again; for the bundled "
        "model, reinstall reverseqa-sdk."
    )


def _checksum(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
