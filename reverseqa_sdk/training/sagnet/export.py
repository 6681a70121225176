"""Write a trained SAGNet as a model folder."""

from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor, nn

from reverseqa_sdk.generation.folder import DECODER_GRAPH, ENCODER_GRAPH, write_sagnet_manifest
from reverseqa_sdk.generation.phrases import PHRASES
from reverseqa_sdk.generation.prompts import FACT_COLUMNS, TOKEN_COLUMNS, Prompt
from reverseqa_sdk.networks.sagnet import SAGNet
from reverseqa_sdk.runtime import folder
from reverseqa_sdk.text.tokenizer import Tokenizer
from reverseqa_sdk.training.card import table_row
from reverseqa_sdk.training.folders import staged
from reverseqa_sdk.training.graphs import write_graph
from reverseqa_sdk.training.sagnet.examples import Material
from reverseqa_sdk.training.sagnet.settings import GeneratorSettings

_CARD = """\
# SAGNet model card

Writes replies that mean given labels, in Chinese and English. Written by
`reverseqa train-generator`; load it with `AnswerGenerator(question, options, model_dir=...)`.

The {variant} variant, {width} wide, with {words:,} words and seed {seed}.
Its input vectors come from the bundled UCINet, whose card gives their origin.

## Data, credits and terms

| File | Replies used | Passes | Source and terms |
|---|---|---|---|
{sources}

## Styles

Found by {clustering}. Letters stand for options.

| Id | Name | Share | Examples |
|---|---|---|---|
{styles}

## Limits

- It names options, or gives their place. It does not paraphrase or imply them.
- It knows little of any topic, so a reason that it gives may not suit the question.
"""


class _Graph(nn.Module):
    def __init__(self, network: SAGNet, method: str) -> None:
        super().__init__()
        self.network = network
        self.method = method

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return tuple(getattr(self.network, self.method)(*inputs))


def export(
    network: SAGNet,
    material: Material,
    tokenizer: Tokenizer,
    settings: GeneratorSettings,
    out: Path,
) -> None:
    shapes = (1, 16), (1, 16, len(TOKEN_COLUMNS)), (1, len(FACT_COLUMNS)), (1,)
    given = [torch.zeros(shape, dtype=torch.int64) for shape in shapes]
    network.requires_grad_(False)
    memory, cue, state = network.begin(*given)
    word = given[-1].clone()
    _, state = network.step(word, memory, cue, state)  # an axis of length 1 would stay fixed
    growing = {"state": (1,)} if settings.design.variant == "transformer" else {}
    halves = {k: v.half() if v.is_floating_point() else v for k, v in network.state_dict().items()}
    phrases = material.phrases(settings.stock_questions)
    with staged(out) as path:
        weights = path / folder.WEIGHTS
        save_file(halves | {PHRASES: torch.from_numpy(phrases)}, weights)
        (path / folder.TOKENIZER).write_bytes(tokenizer.definition.encode())
        write_graph(
            _Graph(network, "begin"),
            dict(zip((*Prompt._fields, "style"), given, strict=True)),
            {"ids": (1,), "features": (1,)},
            ["memory", "cue", "state"],
            path / ENCODER_GRAPH,
            weights,
            fold=False,
        )
        write_graph(
            _Graph(network, "step"),
            {"word": word, "memory": memory, "cue": cue, "state": state},
            {"memory": (1,), **growing},
            ["logits", "next_state"],
            path / DECODER_GRAPH,
            weights,
            fold=False,
        )
        write_sagnet_manifest(path, settings.design, material.lexicon)
        (path / folder.CARD).write_text(_card(material, settings), encoding="utf-8")


def _card(material: Material, settings: GeneratorSettings) -> str:
    sources = (
        table_row(Path(s.path).name, f"{len(used):,}", f"{s.epochs:g}", s.credit or "Not stated")
        for s, used in zip(settings.train, material.sources, strict=True)
    )
    styles = (
        table_row(
            str(style.id),
            style.name,
            f"{material.styles.count(style.id) / len(material.styles):.0%}",
            " / ".join(style.examples),
        )
        for style in material.lexicon.styles
    )
    return _CARD.format(
        variant=settings.design.variant,
        width=settings.design.width,
        words=len(material.lexicon.words),
        seed=settings.seed,
        sources="\n".join(sources),
        clustering=settings.clustering,
        styles="\n".join(styles),
    )
