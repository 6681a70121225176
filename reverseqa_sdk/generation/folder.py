"""A SAGNet model folder."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import attrs

from reverseqa_sdk.runtime import folder
from reverseqa_sdk.text.tokenizer import Tokenizer

ENCODER_GRAPH, DECODER_GRAPH = "encoder.onnx", "decoder.onnx"
_FILES = (folder.WEIGHTS, folder.TOKENIZER, ENCODER_GRAPH, DECODER_GRAPH)


@attrs.frozen
class Style:
    """A way of answering. `examples` are replies from its cluster, with A, B, C for options."""

    id: int
    name: str
    examples: tuple[str, ...]


@attrs.frozen
class Design:
    """A SAGNet's variant and sizes."""

    variant: str = attrs.field(
        default="bilstm", validator=attrs.validators.in_(("bilstm", "transformer"))
    )
    width: int = 256
    encoder_layers: int = 1
    decoder_layers: int = 2
    word_width: int = 48  # the inferer's word vectors are reduced to this
    rich_features: bool = False  # needs jieba at run time


@attrs.frozen(eq=False)
class Lexicon:
    """What a SAGNet can say, and in which styles."""

    words: Sequence[str]
    styles: tuple[Style, ...]
    style_counts: Mapping[str, list[int]]  # training replies in each situation and style


@attrs.frozen(eq=False)
class SAGNetFolder:
    path: Path
    design: Design
    lexicon: Lexicon
    tokenizer: Tokenizer


@folder.opened_once("sagnet", _FILES)
def open_sagnet(path: Path, manifest: dict[str, Any]) -> SAGNetFolder:
    fields = manifest["lexicon"]
    styles = (Style(each["id"], each["name"], tuple(each["examples"])) for each in fields["styles"])
    lexicon = Lexicon(**fields | {"styles": tuple(styles)})
    return SAGNetFolder(path, Design(**manifest["design"]), lexicon, folder.read_tokenizer(path))


def write_sagnet_manifest(path: Path, design: Design, lexicon: Lexicon) -> None:
    fields = {"design": attrs.asdict(design), "lexicon": attrs.asdict(lexicon)}
    folder.write_manifest(path, "sagnet", _FILES, fields)
